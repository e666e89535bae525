-- Format 3. In git, a checkout's baseline files say which decisions count. Acceptances can be
-- undone, and runs retracted.

DROP VIEW cell_states;
DROP VIEW baselines;

CREATE TABLE retractions ( -- Runs that stay in the record, and no longer count
    run   TEXT NOT NULL, -- its id; the run itself may arrive later
    facts TEXT NOT NULL, -- JSON: all of it, as in a bundle
    PRIMARY KEY (run, facts)
) STRICT, WITHOUT ROWID;

CREATE TABLE omissions ( -- Contents that a baseline file left out, and that may never arrive
    hash    TEXT PRIMARY KEY,
    summary BLOB -- stands in for values
) STRICT;

CREATE TABLE filed ( -- Decisions that a baseline file has held, so that git now carries them
    decision INTEGER PRIMARY KEY REFERENCES decisions
) STRICT;

CREATE TABLE set_aside ( -- Those of them that the checkout lacked when gpurec last wrote here
    decision INTEGER PRIMARY KEY REFERENCES decisions
) STRICT;

CREATE TABLE branch_lessons ( -- Lessons that git has shown on another branch than the checkout's
    lesson_id TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE VIEW standing_decisions AS -- Those that are not set aside, undone or about a retracted run
SELECT * FROM decisions d
WHERE key NOT IN set_aside AND run NOT IN (SELECT run FROM retractions)
    AND NOT EXISTS (SELECT 1 FROM decisions u
                    WHERE u.cell = d.cell AND u.kind = 'undo' AND u.key NOT IN set_aside
                        AND u.run = d.run AND json_extract(u.facts, '$.undoes') = d.position);

CREATE VIEW baselines AS -- The decision that holds: the latest acceptance, else the earliest adoption
SELECT c.key AS cell, coalesce(
    (SELECT key FROM standing_decisions WHERE cell = c.key AND kind = 'accept'
     ORDER BY position DESC, run DESC, facts DESC LIMIT 1),
    (SELECT key FROM standing_decisions WHERE cell = c.key AND kind = 'adopt'
     ORDER BY position, run, facts LIMIT 1)) AS decision
FROM cells c;

CREATE VIEW cell_states AS -- Each cell's latest result that counts, and the run of its baseline
SELECT c.key AS cell, c.lesson, c.model,
    (SELECT x.key FROM results x JOIN runs r ON r.key = x.run
     WHERE x.cell = c.key AND r.id NOT IN (SELECT run FROM retractions)
     ORDER BY x.position DESC, r.id DESC LIMIT 1) AS latest,
    (SELECT run FROM decisions
     WHERE key = (SELECT decision FROM baselines WHERE cell = c.key)) AS baseline_run
FROM cells c;
