-- Format 1. A migration is never edited once released: a change is the next numbered file.
-- Rows are only ever added. Times are microseconds since 1970, UTC. A `key` is private to one
-- file; run ids, lesson names and hashes mean the same in every database.

CREATE TABLE contents ( -- Sources, and whatever results have in common, once each
    hash TEXT PRIMARY KEY, -- SHA-256 of the bytes
    size INTEGER NOT NULL,
    data BLOB NOT NULL     -- the sqlite3 shell reads it with sqlar_uncompress(data, size)
) STRICT;

CREATE TABLE environments ( -- A GPU, its driver and the toolkit
    key   INTEGER PRIMARY KEY,
    facts TEXT NOT NULL UNIQUE -- JSON
) STRICT;

CREATE TABLE runs ( -- One pass over a course on one device
    key         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    night       TEXT NOT NULL,    -- the date in its transcripts' names
    kind        TEXT NOT NULL,    -- gpu, host or build-only
    model       TEXT NOT NULL,
    started     INTEGER NOT NULL, -- by the machine's clock
    position    INTEGER NOT NULL, -- `started`, or later where the clock went back; id breaks ties
    git_commit  TEXT,
    environment INTEGER NOT NULL REFERENCES environments
) STRICT;
CREATE INDEX runs_in_order ON runs (position, id);
CREATE INDEX runs_of_model ON runs (model, position, id);

CREATE TABLE cells ( -- One lesson on one GPU model
    key    INTEGER PRIMARY KEY,
    lesson TEXT NOT NULL,
    model  TEXT NOT NULL,
    UNIQUE (lesson, model)
) STRICT;

CREATE TABLE outlines ( -- What a cell's results share from one quiet night to the next
    key          INTEGER PRIMARY KEY,
    cell         INTEGER NOT NULL REFERENCES cells,
    identity     TEXT,             -- hash of the lesson's files and commands
    build_key    TEXT,             -- the same, with the compilers
    baseline_run TEXT,             -- the id of the run that they were judged against
    samples      INTEGER NOT NULL, -- how often the lesson ran that night
    series       TEXT NOT NULL REFERENCES contents, -- the names and units of what was timed
    dictionary   TEXT NOT NULL REFERENCES contents  -- the first such result, packed
) STRICT;
CREATE INDEX outlines_alike ON outlines (cell, build_key, baseline_run, samples, series);

CREATE TABLE results ( -- One lesson in one run
    run      INTEGER NOT NULL REFERENCES runs,
    cell     INTEGER NOT NULL REFERENCES cells,
    position INTEGER NOT NULL, -- the run's, so that an index finds a cell's latest
    outline  INTEGER NOT NULL REFERENCES outlines,
    status   TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    known    INTEGER NOT NULL, -- 1 for an accepted failure
    note     TEXT,             -- why it did not pass, or else its first finding
    duel_key TEXT,             -- the build_key that it was timed against, if any
    times    BLOB NOT NULL,    -- a value for each of the outline's series
    size     INTEGER NOT NULL, -- of the body once inflated
    body     BLOB NOT NULL,    -- all the rest, packed and deflated with the outline's dictionary
    UNIQUE (run, cell)
) STRICT;
CREATE INDEX results_of_cell ON results (cell, position);
CREATE INDEX results_with_duel ON results (cell, duel_key, position) WHERE duel_key IS NOT NULL;

CREATE TABLE decisions ( -- Each makes one result the baseline of its cell
    lesson   TEXT NOT NULL,
    model    TEXT NOT NULL,
    run      TEXT NOT NULL,    -- the id of the run that holds the result
    accepted INTEGER NOT NULL, -- 1 by a person, 0 adopted as the first passing result
    at       INTEGER NOT NULL,
    position INTEGER NOT NULL, -- as in runs
    person   TEXT,
    reason   TEXT
) STRICT;
CREATE UNIQUE INDEX decisions_of_cell
    ON decisions (lesson, model, accepted, position, run, at, ifnull(person, 0), ifnull(reason, 0));
CREATE INDEX decisions_in_order ON decisions (position);

CREATE VIEW cell_states AS -- Each cell's latest result, and the run of its baseline
SELECT c.key AS cell, c.lesson, c.model,
    (SELECT x.rowid FROM results x JOIN runs r ON r.key = x.run WHERE x.cell = c.key
     ORDER BY x.position DESC, r.id DESC LIMIT 1) AS latest,
    coalesce( -- the latest acceptance holds, or else the earliest adoption
        (SELECT run FROM decisions WHERE lesson = c.lesson AND model = c.model AND accepted = 1
         ORDER BY position DESC, run DESC LIMIT 1),
        (SELECT run FROM decisions WHERE lesson = c.lesson AND model = c.model AND accepted = 0
         ORDER BY position, run LIMIT 1)) AS baseline_run
FROM cells c;

CREATE VIEW nights AS -- Every run, with its environment
SELECT r.id AS run, r.night, r.kind, r.model,
    datetime(r.started / 1000000, 'unixepoch') AS started,
    json_extract(e.facts, '$.driver') AS driver,
    json_extract(e.facts, '$.toolkit') AS toolkit,
    json_extract(e.facts, '$.host_compiler') AS host_compiler,
    json_extract(e.facts, '$.card') AS card,
    r.git_commit
FROM runs r JOIN environments e ON e.key = r.environment;

CREATE VIEW history AS -- Every result, as it was judged on its night
SELECT c.lesson, c.model, r.night, x.status, x.verdict, x.known, x.note, r.id AS run,
    o.baseline_run, o.identity
FROM results x
JOIN cells c ON c.key = x.cell
JOIN runs r ON r.key = x.run
JOIN outlines o ON o.key = x.outline;

CREATE VIEW latest AS -- The latest result of each lesson on each model, and today's baseline
SELECT s.lesson, s.model, r.night, x.status, x.verdict, x.known, x.note, r.id AS run, s.baseline_run
FROM cell_states s
JOIN results x ON x.rowid = s.latest
JOIN runs r ON r.key = x.run;

CREATE VIEW acceptances AS -- Who accepted what, when and why
SELECT datetime(at / 1000000, 'unixepoch') AS at, lesson, model, person, reason, run
FROM decisions WHERE accepted;
