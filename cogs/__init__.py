"""One folder for each feature. A feature imports the engine in `bot`, and never another."""
