-- No stored JSON is rewritten: every field that format 3 adds has a default.

-- The posted messages that are kept up to date, and what each last said. Exports leave them out.
CREATE TABLE live_messages (
    table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    messages TEXT NOT NULL
);
