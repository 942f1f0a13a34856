-- No stored JSON is rewritten: bot/store/format1.py fills in what format 1 lacked as it is read.

ALTER TABLE actions ADD COLUMN room TEXT;                       -- '' in the open; NULL in format 1
ALTER TABLE actions ADD COLUMN report TEXT NOT NULL DEFAULT ''; -- its message to the narrator
ALTER TABLE actions ADD COLUMN note_at TEXT NOT NULL DEFAULT '';
CREATE INDEX actions_by_actor ON actions (actor, table_id, counter);
CREATE INDEX actions_revealing ON actions (table_id, counter) WHERE
    CASE WHEN json_valid(events) THEN json_extract(events, '$[0].Revealed.action') END IS NOT NULL;

ALTER TABLE places ADD COLUMN private INTEGER NOT NULL DEFAULT 0;

-- An appointment can no longer be undone. Here and below, JSON is checked before it is read, so
-- that one damaged row does not stop the upgrade.
UPDATE actions SET before = NULL WHERE before IS NOT NULL AND CASE WHEN json_valid(events) THEN
    json_array_length(events) = 1 AND json_type(events, '$[0].NarratorChanged') IS NOT NULL END;

-- Everyone who has narrated or played at a table, so that finding theirs needs no scan.
CREATE TABLE people (
    person   TEXT NOT NULL,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    PRIMARY KEY (person, table_id)
) WITHOUT ROWID;
CREATE INDEX people_by_table ON people (table_id);

INSERT OR IGNORE INTO people
    SELECT narrator.value, tables.id FROM tables,
        json_each(CASE WHEN json_valid(state) THEN state END, '$.narrators') AS narrator;
INSERT OR IGNORE INTO people
    SELECT json_extract(protagonist.value, '$.player'), tables.id FROM tables,
        json_each(CASE WHEN json_valid(state) THEN state END, '$.protagonists') AS protagonist
    WHERE protagonist.type = 'object';
INSERT OR IGNORE INTO people
    SELECT nullif(json_extract(event.value, '$.NarratorChanged.person'), ''), table_id FROM actions,
        json_each(CASE WHEN json_valid(events) THEN events END) AS event
    WHERE event.type = 'object';

-- Players marked away at one table. The older `away` is for a whole server.
CREATE TABLE absent (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    person   TEXT NOT NULL,
    PRIMARY KEY (table_id, person)
);

CREATE TRIGGER acting_ends_being_away AFTER INSERT ON actions
WHEN NEW.interaction IS NOT NULL AND NOT NEW.secret BEGIN
    DELETE FROM away WHERE guild = NEW.guild AND person = NEW.actor;
    DELETE FROM absent WHERE table_id = NEW.table_id AND person = NEW.actor;
END;

-- An insert here is all that an action writes. One statement is one trip to SQLite's thread, and a
-- transaction by itself. `fillers` and `people` are JSON lists: the further ids that the action
-- used, each of which gets an empty entry, and who is new at the table.
CREATE VIEW moves (
    state, last, wake, table_id, counter, actor, guild, channel, message, time, note, undone,
    events, room, report, note_at, secret, involved, interaction, undoable, fillers, people
) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER making_a_move INSTEAD OF INSERT ON moves BEGIN
    INSERT INTO actions (
        table_id, counter, actor, guild, channel, message, time, note, undone,
        events, room, report, note_at, secret, involved, interaction, before
    ) VALUES (
        NEW.table_id, NEW.counter, NEW.actor, NEW.guild, NEW.channel, NEW.message, NEW.time,
        NEW.note, NEW.undone, NEW.events, NEW.room, NEW.report, NEW.note_at, NEW.secret,
        NEW.involved, NEW.interaction,
        (SELECT state FROM tables WHERE id = NEW.table_id AND NEW.undoable)
    );
    INSERT INTO actions (
        table_id, counter, actor, guild, channel, message, time, note, undone,
        events, room, secret, involved
    ) SELECT
        NEW.table_id, value, NEW.actor, NEW.guild, NEW.channel, '', NEW.time, '', 0,
        '[]', NEW.room, 1, ''
    FROM json_each(NEW.fillers);
    INSERT OR IGNORE INTO people SELECT value, NEW.table_id FROM json_each(NEW.people);
    UPDATE tables SET state = NEW.state, counter = NEW.last, wake = NEW.wake
    WHERE id = NEW.table_id;
END;

-- Refused commands and forms, kept for the buttons that fix them.
CREATE TABLE drafts (
    id       INTEGER PRIMARY KEY,
    person   TEXT NOT NULL,
    table_id INTEGER REFERENCES tables ON DELETE CASCADE,
    time     INTEGER NOT NULL,
    draft    TEXT NOT NULL
);
CREATE INDEX drafts_by_person ON drafts (person, time);
CREATE INDEX drafts_by_table ON drafts (table_id);
CREATE INDEX drafts_by_time ON drafts (time);
