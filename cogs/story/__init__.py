"""Beginning and ending a story, its log, and undo."""
