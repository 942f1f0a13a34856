RELEASES = ("1", "1.1")  # as their fixtures are named
