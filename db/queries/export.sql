-- What to export, in a bundle's order. ?1 chooses all, ?2 the latest results and the heads, ?3
-- baselines, their retimings, their duels and what was undone, ?4 the runs in a JSON array of ids,
-- and ?5 all that happened since a date. A row with no result is a lesson that its run did not finish.
-- name: selection
WITH held AS (
    SELECT x.key AS result, x.cell, o.build_key FROM cell_states s
    CROSS JOIN runs r ON r.id = s.baseline_run
    CROSS JOIN results x ON x.run = r.key AND x.cell = s.cell
    CROSS JOIN outlines o ON o.key = x.outline
    WHERE ?3
    UNION SELECT x.key, x.cell, o.build_key FROM standing_decisions d
    CROSS JOIN decisions b ON b.key = (SELECT decision FROM baselines WHERE cell = d.cell)
    CROSS JOIN runs r ON r.id = d.run
    CROSS JOIN results x ON x.run = r.key AND x.cell = d.cell
    CROSS JOIN outlines o ON o.key = x.outline
    WHERE ?3 AND d.kind = 'retime'
        AND (b.kind = 'adopt' OR json_extract(d.facts, '$.baseline_run') = b.run)
), duels AS (
    SELECT x.key AS result,
        row_number() OVER (PARTITION BY x.cell, x.duel_key, o.build_key
                           ORDER BY x.position DESC, r.id DESC) age
    FROM held b
    CROSS JOIN results x INDEXED BY results_with_duel
        ON x.cell = b.cell AND x.duel_key = b.build_key
    CROSS JOIN outlines o ON o.key = x.outline
    CROSS JOIN runs r ON r.key = x.run
), named_runs AS (
    SELECT key FROM runs WHERE ?1 OR id IN (SELECT value FROM json_each(?4)) OR night >= ?5
), unsettled AS (
    SELECT x.key FROM heads h
    CROSS JOIN results x ON x.run = h.run AND x.cell = h.cell
    CROSS JOIN runs r ON r.key = h.run
    WHERE ?2 AND r.id NOT IN (
        SELECT value FROM baselines b CROSS JOIN decisions d ON d.key = b.decision,
            json_each(d.facts, '$.settles')
        WHERE b.cell = h.cell)
), chosen AS (
    SELECT key AS result FROM results WHERE run IN named_runs
    UNION SELECT latest FROM cell_states WHERE ?2
    UNION SELECT key FROM unsettled
    UNION SELECT result FROM held
    UNION SELECT result FROM duels WHERE age = 1
    UNION SELECT x.key FROM decisions d
    CROSS JOIN runs r ON r.id = d.run
    CROSS JOIN results x ON x.run = r.key AND x.cell = d.cell
    WHERE json_extract(d.facts, '$.at') >= strftime('%s', ?5) * 1000000
        OR (?3 AND d.kind = 'undo')
), with_repeats AS (
    SELECT result FROM chosen
    UNION SELECT y.key FROM chosen
    CROSS JOIN results x ON x.key = result
    CROSS JOIN runs r ON r.id = x.repeats
    CROSS JOIN results y ON y.run = r.key AND y.cell = x.cell
), lines AS (
    SELECT result, x.run, x.cell, NULL AS revision FROM with_repeats
    CROSS JOIN results x ON x.key = result
    UNION ALL
    SELECT NULL, run, cell, revision FROM heads WHERE coverage IS NULL AND (?2 OR run IN named_runs)
)
SELECT result, r.model, l.run, c.lesson, c.lesson_id, l.revision FROM lines l
CROSS JOIN runs r ON r.key = l.run
CROSS JOIN cells c ON c.key = l.cell
WHERE l.run IN named_runs OR l.cell NOT IN hidden_cells
ORDER BY r.position, r.id, result IS NULL, c.lesson, c.lesson_id;
