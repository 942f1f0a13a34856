"""From values to the words that people read. Nothing here parses, or talks to Discord."""
