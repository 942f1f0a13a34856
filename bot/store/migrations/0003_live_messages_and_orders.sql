-- No stored JSON is rewritten: bot/store/format2.py fills in what format 2 lacked as it is read.

-- The posted messages that are kept up to date, and what each last said. Exports leave them out.
CREATE TABLE live_messages (
    table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    messages TEXT NOT NULL
);

-- What a player wants done when they are late, at every table of a server. No row means "wait".
CREATE TABLE orders (
    guild  TEXT NOT NULL,
    person TEXT NOT NULL,
    late   TEXT NOT NULL,
    PRIMARY KEY (guild, person)
);

-- How many times in a row those orders have been carried out, and the last action that counted.
CREATE TABLE order_runs (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    person   TEXT NOT NULL,
    times    INTEGER NOT NULL,
    action   INTEGER NOT NULL,
    PRIMARY KEY (table_id, person)
);

-- Who imported each table that came from a file, since one person may import only so many.
CREATE TABLE imports (
    table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    person   TEXT NOT NULL
);
