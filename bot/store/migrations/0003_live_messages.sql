-- No stored JSON is rewritten: bot/store/format2.py fills in what format 2 lacked as it is read.

-- The posted messages that are kept up to date, and what each last said. Exports leave them out.
CREATE TABLE live_messages (
    table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    messages TEXT NOT NULL
);
