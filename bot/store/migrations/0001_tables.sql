-- Discord ids are text, and times are Unix seconds.

CREATE TABLE tables (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: buttons hold it
    guild   TEXT NOT NULL,
    channel TEXT NOT NULL,
    counter INTEGER NOT NULL DEFAULT 0,         -- the last action; it only rises
    wake    INTEGER,                            -- when to look for reminders next
    removed INTEGER,                            -- when the server removed the bot
    state   TEXT NOT NULL
);
CREATE INDEX tables_by_guild ON tables (guild);
CREATE INDEX tables_by_wake ON tables (wake) WHERE wake IS NOT NULL;

CREATE TABLE actions (
    table_id    INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    counter     INTEGER NOT NULL,
    interaction TEXT UNIQUE,                    -- so that a repeat applies once
    actor       TEXT NOT NULL,
    guild       TEXT NOT NULL,
    channel     TEXT NOT NULL,
    message     TEXT NOT NULL,
    time        INTEGER NOT NULL,
    note        TEXT NOT NULL,
    undone      INTEGER NOT NULL,
    secret      INTEGER NOT NULL,
    involved    TEXT NOT NULL,                  -- protagonists' ids, each between spaces
    events      TEXT NOT NULL,
    before      TEXT,                           -- the state before, while it can be undone
    PRIMARY KEY (table_id, counter)
);
CREATE INDEX actions_to_undo ON actions (table_id, counter) WHERE before IS NOT NULL;

CREATE TRIGGER undo_ten_deep AFTER INSERT ON actions WHEN NEW.before IS NOT NULL BEGIN
    UPDATE actions SET before = NULL WHERE rowid = (
        SELECT rowid FROM actions INDEXED BY actions_to_undo
        WHERE table_id = NEW.table_id AND before IS NOT NULL
        ORDER BY counter DESC LIMIT 1 OFFSET 10
    );
END;

-- Where a table is played: its own channel, and any that are linked.
CREATE TABLE places (
    channel  TEXT PRIMARY KEY,
    parent   TEXT,                              -- set for a thread
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    deleted  INTEGER
);
CREATE INDEX places_by_table ON places (table_id);

CREATE TABLE reminders (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    since    INTEGER NOT NULL,                  -- the action that began the wait
    who      INTEGER NOT NULL,
    channel  TEXT NOT NULL,
    sent     INTEGER NOT NULL,
    time     INTEGER NOT NULL,                  -- of the last one sent, or of the wait's start
    PRIMARY KEY (table_id, since, who)
);

-- Channels that refused a reminder.
CREATE TABLE refusals (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    channel  TEXT NOT NULL,
    PRIMARY KEY (table_id, channel)
);

CREATE TABLE away (
    guild  TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (guild, person)
);

CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
