-- name: add_retraction
INSERT OR IGNORE INTO retractions (run, facts) VALUES (?1, ?2);

-- name: retractions
SELECT facts FROM retractions WHERE ?1 IS NULL OR run = ?1 ORDER BY run, facts;

-- name: is_retracted
SELECT 1 FROM retractions WHERE run = ?1;

-- name: remove_heads_of_run
DELETE FROM heads WHERE run = (SELECT key FROM runs WHERE id = ?1);

-- The earlier results that a run may have replaced, newest first, as a run, a revision, a coverage
-- and a cell.
-- name: results_before_run
SELECT y.run, p.revision, p.coverage, y.cell FROM runs r
CROSS JOIN results x ON x.run = r.key
CROSS JOIN outlines o ON o.key = x.outline
CROSS JOIN results y ON y.cell = x.cell AND y.position <= x.position
CROSS JOIN outlines p ON p.key = y.outline AND p.revision = o.revision
WHERE r.id = ?1 ORDER BY y.cell, y.position DESC;
