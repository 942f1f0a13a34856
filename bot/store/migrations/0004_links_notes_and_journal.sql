-- The players, each between spaces, who were found able to see a linked channel, or for whom a
-- narrator opened it. A link is open only while all who are seated are listed, so the links that
-- exist are private until the bot has asked Discord about them.
ALTER TABLE places ADD COLUMN cleared TEXT NOT NULL DEFAULT '';

-- Waits that began by this action get a reminder in place of standing orders.
CREATE TABLE interruptions (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    channel  TEXT NOT NULL,                     -- '' for the whole table
    action   INTEGER NOT NULL,
    PRIMARY KEY (table_id, channel)
);

-- When the bot was last known to be running.
INSERT INTO meta SELECT 'running', time FROM actions WHERE interaction NOT NULL
    ORDER BY rowid DESC LIMIT 1;

-- An interaction with no channel was stored under 'None', which is no id.
UPDATE places SET channel = '0' WHERE channel = 'None';
UPDATE reminders SET channel = '0' WHERE channel = 'None';
UPDATE tables SET channel = '0' WHERE channel = 'None';
UPDATE tables SET state = replace(state, '"scene":"None"', '"scene":"0"')
    WHERE instr(state, '"scene":"None"');
UPDATE actions SET channel = '0' WHERE channel = 'None';

-- Actions whose messages may not have been posted yet. Those from before an upgrade or an import
-- are never listed, so nothing old is posted again.
CREATE TABLE untold (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    action   INTEGER NOT NULL,
    time     INTEGER NOT NULL,
    PRIMARY KEY (table_id, action)
) WITHOUT ROWID;

CREATE TRIGGER a_move_is_untold INSTEAD OF INSERT ON moves BEGIN
    INSERT INTO untold VALUES (NEW.table_id, NEW.counter, NEW.time);
END;

-- Who has turned "Look first" off, at every table of a server.
CREATE TABLE plays_at_once (
    guild  TEXT NOT NULL,
    person TEXT NOT NULL,
    PRIMARY KEY (guild, person)
);

-- It starts from each person's last draw for a protagonist: off, if that left no hand open.
-- SQLite takes `events` from the row that has the greatest time.
INSERT INTO plays_at_once SELECT guild, actor FROM (
    SELECT guild, actor, events, max(time * 1000000 + counter % 1000000) FROM actions
    WHERE actor != '' AND interaction NOT NULL AND events GLOB '*{"Drew":{"who":[0-9]*'
    GROUP BY guild, actor
) WHERE NOT instr(events, '"stage":"open"');

-- A sheet's Notes and portrait. They are no part of the state, so no action reads or writes them.
-- A row outlasts a removed antagonist, since undo may bring that back.
CREATE TABLE notes (
    table_id  INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    character INTEGER NOT NULL,
    text      TEXT NOT NULL,
    portrait  BLOB NOT NULL,                    -- a JPEG, or empty
    PRIMARY KEY (table_id, character)
);

-- The columns after `id` are the fields of `bot.rules.journal.JournalEntry`.
CREATE TABLE journal (
    place    INTEGER PRIMARY KEY,               -- for their order
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    id       INTEGER NOT NULL,                  -- for buttons. No gap in them tells of a secret
    title    TEXT NOT NULL,
    text     TEXT NOT NULL,
    author   TEXT NOT NULL,
    scene    TEXT NOT NULL,
    room     TEXT NOT NULL,
    time     INTEGER NOT NULL,
    action   INTEGER NOT NULL,
    secret   INTEGER NOT NULL,
    so_far   INTEGER NOT NULL,
    link     TEXT NOT NULL,
    writer   TEXT NOT NULL,
    persona  TEXT NOT NULL,
    UNIQUE (table_id, id)
);
CREATE INDEX journal_by_author ON journal (author);
CREATE INDEX journal_by_writer ON journal (writer);
