-- name: cell_key
SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2;

-- name: add_cell
INSERT INTO cells (lesson_id, model, lesson) VALUES (?1, ?2, ?3);

-- Gives the cell the name in result ?2, if that is its latest.
-- name: name_cell
UPDATE cells SET lesson = ?3
WHERE key = ?1 AND lesson != ?3 AND (SELECT latest FROM cell_states WHERE cell = ?1) = ?2;

-- name: lesson_id
SELECT coalesce(
    (SELECT lesson_id FROM lesson_names WHERE lesson = ?1),
    (SELECT lesson_id FROM cells
     WHERE lesson = ?1 AND lesson_id NOT IN (SELECT lesson_id FROM lesson_names)
     ORDER BY lesson_id LIMIT 1));

-- name: is_lesson_id
SELECT 1 FROM cells WHERE lesson_id = ?1 UNION ALL SELECT 1 FROM lesson_names WHERE lesson_id = ?1;

-- name: outline_alike
SELECT dictionary, output FROM outlines WHERE cell = ?1 AND likeness = ?2 ORDER BY key DESC LIMIT 1;

-- name: outline_key
SELECT key FROM outlines
WHERE cell = ?1 AND likeness = ?2 AND identity IS ?3 AND revision = ?4 AND build_key IS ?5
    AND coverage = ?6 AND output IS ?7 AND kernels IS ?8 AND series = ?9 AND dictionary = ?10
ORDER BY key DESC LIMIT 1;

-- name: add_outline
INSERT INTO outlines
    (cell, likeness, identity, revision, build_key, coverage, output, kernels, series, dictionary)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10);

-- The verdict of the cell's latest result, if it has this body.
-- name: verdict_key
SELECT key FROM verdicts
WHERE key = (SELECT verdict FROM results WHERE cell = ?1 ORDER BY position DESC LIMIT 1)
    AND body = ?2;

-- name: add_verdict
INSERT INTO verdicts (status, verdict, known, note, baseline_run, size, body)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);

-- name: add_result
INSERT INTO results
    (run, cell, position, outline, verdict, duel_key, words, kernel_ns, times, size, body, repeats)
SELECT key, ?2, position, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11 FROM runs WHERE key = ?1;

-- name: result_at
SELECT x.run, o.series, x.times, o.dictionary, x.size, x.body,
    v.size, v.body, o.output, x.words, x.kernel_ns
FROM results x JOIN outlines o ON o.key = x.outline JOIN verdicts v ON v.key = x.verdict
WHERE x.key = ?1;

-- These find the row for result_at.

-- name: find_result
SELECT x.key FROM runs r
CROSS JOIN cells c ON c.lesson_id = ?2 AND c.model = r.model
CROSS JOIN results x ON x.run = r.key AND x.cell = c.key
WHERE r.id = ?1;

-- The latest before the run at position ?3 with id ?4, of those that have the coverage ?5.
-- name: find_earlier
SELECT x.key FROM results x
CROSS JOIN runs r ON r.key = x.run
CROSS JOIN outlines o ON o.key = x.outline
WHERE x.cell = (SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2)
    AND x.position <= ?3 AND (x.position < ?3 OR r.id < ?4) AND o.coverage & ?5 = ?5
    AND r.id NOT IN (SELECT run FROM retractions)
ORDER BY x.position DESC, r.id DESC LIMIT 1;

-- name: find_duel
SELECT x.key FROM cells c
CROSS JOIN results x INDEXED BY results_with_duel ON x.cell = c.key AND x.duel_key = ?4
CROSS JOIN outlines o ON o.key = x.outline AND o.build_key = ?3
CROSS JOIN runs r ON r.key = x.run
WHERE c.lesson_id = ?1 AND c.model = ?2 AND r.id NOT IN (SELECT run FROM retractions)
ORDER BY x.position DESC, r.id DESC LIMIT 1;

-- name: find_next_results
SELECT key FROM results WHERE key > ?1 ORDER BY key LIMIT 1000;

-- name: cells
SELECT ifnull(n.lesson, s.lesson), s.model, r.kind, r.id, s.baseline_run, c.lesson_id
FROM cell_states s
CROSS JOIN cells c ON c.key = s.cell
CROSS JOIN results x ON x.key = s.latest
CROSS JOIN runs r ON r.key = x.run
LEFT JOIN lesson_names n ON n.lesson_id = c.lesson_id
WHERE (?1 IS NULL OR s.model = ?1) AND s.cell NOT IN hidden_cells
ORDER BY 1, s.model, c.lesson_id;

-- Newest first. The reader stops when it has enough, and settles ties between runs.
-- name: history
SELECT x.run, x.outline, x.verdict, x.times FROM results x
WHERE x.cell = (SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2) ORDER BY x.position DESC;

-- name: outline_and_verdict
SELECT identity, series, status, verdict, known, baseline_run FROM outlines o, verdicts v
WHERE o.key = ?1 AND v.key = ?2;

-- The run of a cell's latest result in the night ?3 or before.
-- name: run_as_of
SELECT r.id FROM results x CROSS JOIN runs r ON r.key = x.run
WHERE x.cell = (SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2) AND r.night <= ?3
    AND r.id NOT IN (SELECT run FROM retractions)
ORDER BY r.night DESC, x.position DESC, r.id DESC LIMIT 1;
