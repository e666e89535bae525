-- Format 2. A migration is never edited once released: a change is the next numbered file.
-- This one empties the file. recorder/store/upgrade.c fills it again from a copy of the old one, in
-- the same transaction, since SQL can't read the packed results of format 1.
--
-- Facts are only ever added. Times are microseconds since 1970, UTC. A `key` is private to one
-- file; ids and hashes mean the same in every database.

DROP VIEW acceptances;
DROP VIEW latest;
DROP VIEW history;
DROP VIEW cell_states;
DROP TABLE decisions;
DROP TABLE results;
DROP TABLE outlines;
DROP TABLE cells;
DELETE FROM runs;
DELETE FROM environments;
DELETE FROM contents;

ALTER TABLE runs ADD origin TEXT /* names its database and its card together */;
ALTER TABLE runs ADD seen TEXT /* JSON: the position of the latest run known from other origins */;

CREATE TABLE this_database ( -- One row
    id TEXT NOT NULL -- random; part of the origin of each run that is recorded here
) STRICT;
INSERT INTO this_database VALUES (lower(hex(randomblob(16))));

CREATE TABLE cells ( -- One lesson on one GPU model
    key       INTEGER PRIMARY KEY,
    lesson_id TEXT NOT NULL, -- stays when the lesson is renamed
    lesson    TEXT NOT NULL, -- its name in its latest result
    model     TEXT NOT NULL,
    UNIQUE (lesson_id, model)
) STRICT;
CREATE INDEX cells_by_name ON cells (lesson, model);

CREATE TABLE outlines ( -- What a cell's results share from one quiet night to the next
    key        INTEGER PRIMARY KEY,
    cell       INTEGER NOT NULL REFERENCES cells,
    likeness   INTEGER NOT NULL, -- a hash that is equal for results which deflate well together
    identity   TEXT,             -- hash of the lesson's files and commands
    revision   TEXT NOT NULL,    -- the same, with the rules of its lesson.json
    build_key  TEXT,             -- the same, with the compilers
    coverage   INTEGER NOT NULL, -- bits: 1 ran, 2 traced, 4 traced completely, 8 sanitized
    output     TEXT REFERENCES contents, -- of the first run, with char(1) for each word that varies
    kernels    TEXT REFERENCES contents, -- JSON: those of the first trace
    series     TEXT NOT NULL REFERENCES contents, -- the names and units of what was timed
    dictionary TEXT NOT NULL REFERENCES contents  -- the first such result, packed
) STRICT;
CREATE INDEX outlines_alike ON outlines (cell, likeness);

CREATE TABLE verdicts ( -- What the rules made of results on their nights; quiet nights share a row
    key          INTEGER PRIMARY KEY,
    status       TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    known        INTEGER NOT NULL, -- 1 for an accepted failure
    note         TEXT,             -- why it did not pass, or else its first finding
    baseline_run TEXT,             -- the id of the run that it was judged against
    size         INTEGER NOT NULL, -- of the body once inflated
    body         BLOB NOT NULL     -- all of the verdict, packed and deflated
) STRICT;

CREATE TABLE results ( -- One lesson in one run
    key       INTEGER PRIMARY KEY,
    run       INTEGER NOT NULL REFERENCES runs,
    cell      INTEGER NOT NULL REFERENCES cells,
    position  INTEGER NOT NULL, -- the run's, so that an index finds a cell's latest
    outline   INTEGER NOT NULL REFERENCES outlines,
    verdict   INTEGER NOT NULL REFERENCES verdicts,
    duel_key  TEXT,             -- the build_key that it was timed against, if any
    repeats   TEXT,             -- for a failure that was run once: the id of the run that repeats it
    words     TEXT,             -- that fill the outline's output, with commas between them
    kernel_ns TEXT,             -- JSON: the median of each of the outline's kernels
    times     BLOB NOT NULL,    -- for `gpurec history`: a value for each of the outline's series
    size      INTEGER NOT NULL, -- of the body once inflated
    body      BLOB NOT NULL,    -- all other facts, packed and deflated with the outline's dictionary
    UNIQUE (run, cell)
) STRICT;
CREATE INDEX results_of_cell ON results (cell, position);
CREATE INDEX results_with_duel ON results (cell, duel_key, position) WHERE duel_key IS NOT NULL;

CREATE TABLE heads ( -- The results that no later one has replaced. Only here are rows deleted
    cell     INTEGER NOT NULL REFERENCES cells,
    revision TEXT NOT NULL,
    run      INTEGER NOT NULL REFERENCES runs,
    coverage INTEGER, -- NULL where the run was to record the lesson, and has no result for it
    PRIMARY KEY (cell, revision, run)
) STRICT, WITHOUT ROWID;

CREATE TABLE decisions ( -- Events that move a baseline
    key      INTEGER PRIMARY KEY,
    kind     TEXT NOT NULL,    -- adopt or accept
    cell     INTEGER REFERENCES cells,
    run      TEXT NOT NULL,    -- the id of the run that holds the result
    position INTEGER NOT NULL, -- as in runs
    facts    TEXT NOT NULL     -- JSON: all of it, as in a bundle
) STRICT;
CREATE UNIQUE INDEX decisions_of_cell ON decisions (cell, kind, position, run, facts);
CREATE INDEX decisions_in_order ON decisions (position);
CREATE INDEX decisions_by_kind ON decisions (kind);

CREATE VIEW baselines AS -- The decision that holds: the latest acceptance, else the earliest adoption
SELECT c.key AS cell, coalesce(
    (SELECT key FROM decisions WHERE cell = c.key AND kind = 'accept'
     ORDER BY position DESC, run DESC, facts DESC LIMIT 1),
    (SELECT key FROM decisions WHERE cell = c.key AND kind = 'adopt'
     ORDER BY position, run, facts LIMIT 1)) AS decision
FROM cells c;

CREATE VIEW cell_states AS -- Each cell's latest result, and the run of its baseline
SELECT c.key AS cell, c.lesson, c.model,
    (SELECT x.key FROM results x JOIN runs r ON r.key = x.run WHERE x.cell = c.key
     ORDER BY x.position DESC, r.id DESC LIMIT 1) AS latest,
    (SELECT run FROM decisions
     WHERE key = (SELECT decision FROM baselines WHERE cell = c.key)) AS baseline_run
FROM cells c;

CREATE VIEW history AS -- Every result, as it was judged on its night
SELECT c.lesson, c.model, r.night, v.status, v.verdict, v.known, v.note, r.id AS run,
    v.baseline_run, o.identity
FROM results x
JOIN cells c ON c.key = x.cell
JOIN runs r ON r.key = x.run
JOIN outlines o ON o.key = x.outline
JOIN verdicts v ON v.key = x.verdict;

CREATE VIEW latest AS -- The latest result of each lesson on each model, and today's baseline
SELECT s.lesson, s.model, r.night, v.status, v.verdict, v.known, v.note, r.id AS run, s.baseline_run
FROM cell_states s
JOIN results x ON x.key = s.latest
JOIN runs r ON r.key = x.run
JOIN verdicts v ON v.key = x.verdict;

CREATE VIEW acceptances AS -- Who accepted what, when and why
SELECT datetime(json_extract(facts, '$.at') / 1000000, 'unixepoch') AS at, c.lesson, c.model,
    json_extract(facts, '$.by') AS person, json_extract(facts, '$.reason') AS reason, run
FROM decisions d JOIN cells c ON c.key = d.cell WHERE kind = 'accept';

-- The last two views need sqlar_uncompress, which the sqlite3 shell has.

CREATE VIEW outputs AS -- What the first run of each result printed
SELECT lesson, model, night, run, iif(words IS NULL, text,
    (SELECT group_concat(value || ifnull(json_extract(words, '$[' || key || ']'), ''), '')
     FROM json_each('[' || replace(json_quote(text), '\u0001', '","') || ']'))) AS output
FROM (SELECT c.lesson, c.model, r.night, r.id AS run,
          '["' || replace(x.words, ',', '","') || '"]' AS words,
          CAST(sqlar_uncompress(t.data, t.size) AS TEXT) AS text
      FROM results x
      JOIN cells c ON c.key = x.cell
      JOIN runs r ON r.key = x.run
      JOIN outlines o ON o.key = x.outline
      JOIN contents t ON t.hash = o.output);

CREATE VIEW kernel_times AS -- Each kernel's median in the first traced run of each result
SELECT c.lesson, c.model, r.night, r.id AS run,
    json_extract(k.value, '$.kernel') AS kernel,
    json_extract(k.value, '$.grid') AS grid,
    json_extract(k.value, '$.block') AS block,
    nullif(json_extract(x.kernel_ns, '$[' || k.key || ']'), -1) AS ns,
    json_extract(k.value, '$.symbol') AS symbol
FROM results x
JOIN cells c ON c.key = x.cell
JOIN runs r ON r.key = x.run
JOIN outlines o ON o.key = x.outline
JOIN contents t ON t.hash = o.kernels
JOIN json_each(CAST(sqlar_uncompress(t.data, t.size) AS TEXT)) k;
