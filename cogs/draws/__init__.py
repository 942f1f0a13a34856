"""Drawing hands: /test, /call, /draw, /play, /foil, /contest, /odds and /judge."""
