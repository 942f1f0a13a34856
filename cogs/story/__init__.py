"""Beginning and ending a story, its log, undo, the journal and the chronicle."""
