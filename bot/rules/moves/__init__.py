"""Every way to change a table. Each move takes a Turn, and either changes it or refuses."""
