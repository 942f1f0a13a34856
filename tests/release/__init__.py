RELEASES = ("1", "1.1", "2")  # as their fixtures are named
