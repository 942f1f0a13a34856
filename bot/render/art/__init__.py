"""Pictures. Every shape and letter is drawn here, so no font or image file is needed."""
