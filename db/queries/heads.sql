-- name: add_head
INSERT OR REPLACE INTO heads (cell, revision, run, coverage) VALUES (?1, ?2, ?3, nullif(?4, -1));

-- name: remove_head
DELETE FROM heads WHERE cell = ?1 AND revision = ?2 AND run = ?3;

-- These three give a run, a revision and a coverage.

-- name: heads_of_revision
SELECT run, revision, ifnull(coverage, -1) FROM heads WHERE cell = ?1 AND revision = ?2;

-- name: heads_of_cell
SELECT run, revision, ifnull(coverage, -1) FROM heads
WHERE cell = (SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2);

-- name: results_from
SELECT x.run, o.revision, o.coverage FROM results x CROSS JOIN outlines o ON o.key = x.outline
CROSS JOIN runs r ON r.key = x.run
WHERE x.cell = ?1 AND x.position >= ?3 AND o.revision = ?2
    AND r.id NOT IN (SELECT run FROM retractions)
ORDER BY x.position;
