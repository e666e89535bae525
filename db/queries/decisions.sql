-- name: add_decision
INSERT INTO decisions (kind, cell, run, position, facts)
SELECT ?1, key, ?4, ?5, ?6 FROM cells WHERE lesson_id = ?2 AND model = ?3 ON CONFLICT DO NOTHING;

-- name: decisions_of_cell
SELECT facts FROM cells c CROSS JOIN decisions d ON d.cell = c.key
WHERE c.lesson_id = ?1 AND c.model = ?2 AND (?3 IS NULL OR run = ?3)
    AND (?4 OR (d.key NOT IN set_aside AND c.key NOT IN hidden_cells))
ORDER BY position, run, kind DESC, facts;

-- name: holding_decision
SELECT facts FROM cells c
CROSS JOIN decisions d ON d.key = (SELECT decision FROM baselines WHERE cell = c.key)
WHERE c.lesson_id = ?1 AND c.model = ?2;

-- A speed-up outlasts a merge that brings an earlier adoption, but no acceptance of another result.
-- name: retiming
SELECT d.facts FROM cells c
CROSS JOIN standing_decisions d ON d.cell = c.key AND d.kind = 'retime' AND d.position < ?3
CROSS JOIN decisions b ON b.key = (SELECT decision FROM baselines WHERE cell = c.key)
WHERE c.lesson_id = ?1 AND c.model = ?2
    AND (json_extract(d.facts, '$.baseline_run') = b.run
         OR (b.kind = 'adopt' AND json_extract(d.facts, '$.speed_up') > 1))
ORDER BY json_extract(d.facts, '$.speed_up') DESC, d.position DESC, d.run DESC LIMIT 1;

-- The next kind of decision after ?1, or NULL.
-- name: next_decision_kind
SELECT min(kind) FROM decisions WHERE kind > ?1;
