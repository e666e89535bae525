-- Reading a database of format 1, to upgrade it.

-- name: format1_results
SELECT x.run, o.series, x.times, o.dictionary, x.size, x.body
FROM results x JOIN outlines o ON o.key = x.outline ORDER BY x.rowid;

-- name: format1_run
SELECT r.id, r.night, r.kind, r.started, r.position, r.git_commit, e.facts, NULL, NULL
FROM runs r JOIN environments e ON e.key = r.environment WHERE r.key = ?1;

-- name: format1_decisions
SELECT lesson, model, run, accepted, at, position, person, reason FROM decisions;
