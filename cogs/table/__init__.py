"""Running a table: status, help, settings, links, export and import, hello and upkeep."""
