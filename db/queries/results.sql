-- name: cell_key
SELECT key FROM cells WHERE lesson = ?1 AND model = ?2;

-- name: add_cell
INSERT INTO cells (lesson, model) VALUES (?1, ?2);

-- The outline that fits; failing that, with no key, the dictionary of one that timed other things.
-- name: outline
SELECT key, dictionary FROM outlines
WHERE cell = ?1 AND identity IS ?2 AND build_key IS ?3 AND baseline_run IS ?4 AND samples = ?5
    AND series = ?6
UNION ALL
SELECT NULL, dictionary FROM outlines
WHERE cell = ?1 AND identity IS ?2 AND build_key IS ?3 AND baseline_run IS ?4 AND samples = ?5
LIMIT 1;

-- name: add_outline
INSERT INTO outlines (cell, identity, build_key, baseline_run, samples, series, dictionary)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);

-- name: add_result
INSERT INTO results
    (run, cell, position, outline, status, verdict, known, note, duel_key, times, size, body)
SELECT key, ?2, position, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11 FROM runs WHERE key = ?1;

-- name: result_at
SELECT x.run, o.series, x.times, o.dictionary, x.size, x.body
FROM results x JOIN outlines o ON o.key = x.outline WHERE x.rowid = ?1;

-- These find the row for result_at.
-- name: find_result
SELECT x.rowid FROM runs r
CROSS JOIN cells c ON c.lesson = ?2 AND c.model = r.model
CROSS JOIN results x ON x.run = r.key AND x.cell = c.key
WHERE r.id = ?1;

-- name: find_latest
SELECT latest FROM cell_states WHERE lesson = ?1 AND model = ?2;

-- NULL where a decision names a result that is not there.
-- name: find_baseline
SELECT (SELECT x.rowid FROM runs r CROSS JOIN results x ON x.run = r.key AND x.cell = s.cell
        WHERE r.id = s.baseline_run)
FROM cell_states s WHERE s.lesson = ?1 AND s.model = ?2 AND s.baseline_run IS NOT NULL;

-- name: find_duel
SELECT x.rowid FROM cells c
CROSS JOIN results x INDEXED BY results_with_duel ON x.cell = c.key AND x.duel_key = ?4
CROSS JOIN outlines o ON o.key = x.outline AND o.build_key = ?3
CROSS JOIN runs r ON r.key = x.run
WHERE c.lesson = ?1 AND c.model = ?2 ORDER BY x.position DESC, r.id DESC LIMIT 1;

-- name: find_next_results
SELECT rowid FROM results WHERE rowid > ?1 ORDER BY rowid LIMIT 1000;

-- name: cells
SELECT s.lesson, s.model, r.kind, r.id, s.baseline_run FROM cell_states s
CROSS JOIN results x ON x.rowid = s.latest
CROSS JOIN runs r ON r.key = x.run
WHERE ?1 IS NULL OR s.model = ?1 ORDER BY s.lesson, s.model;

-- Newest first. The reader stops when it has enough, and settles ties between runs.
-- name: history
SELECT x.run, x.outline, x.status, x.verdict, x.known, x.times FROM results x
WHERE x.cell = (SELECT key FROM cells WHERE lesson = ?1 AND model = ?2) ORDER BY x.position DESC;

-- name: outline_at
SELECT identity, baseline_run, series FROM outlines WHERE key = ?1;
