"""All SQL, and the formats in which tables are kept."""
