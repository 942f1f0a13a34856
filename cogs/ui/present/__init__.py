"""What to say, as pure functions from views to a `Reply`. Nothing here sends, reads or waits."""
