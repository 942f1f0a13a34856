"""Parse typed text into values. Text that is unclear raises `RuleError`, with possible choices."""
