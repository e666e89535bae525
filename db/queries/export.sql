-- The results to export, in a bundle's order. ?1 chooses all, ?2 the latest, ?3 baselines and their
-- duels, ?4 the runs in a JSON array of ids, and ?5 all that happened since a date.
-- name: selection
WITH baselines AS (
    SELECT x.rowid AS result, x.cell, o.build_key FROM cell_states s
    CROSS JOIN runs r ON r.id = s.baseline_run
    CROSS JOIN results x ON x.run = r.key AND x.cell = s.cell
    CROSS JOIN outlines o ON o.key = x.outline
    WHERE ?3
), duels AS (
    SELECT x.rowid AS result,
        row_number() OVER (PARTITION BY x.cell, o.build_key ORDER BY x.position DESC, r.id DESC) age
    FROM baselines b
    CROSS JOIN results x INDEXED BY results_with_duel
        ON x.cell = b.cell AND x.duel_key = b.build_key
    CROSS JOIN outlines o ON o.key = x.outline
    CROSS JOIN runs r ON r.key = x.run
), chosen AS (
    SELECT rowid AS result FROM results WHERE ?1
    UNION SELECT latest FROM cell_states WHERE ?2
    UNION SELECT result FROM baselines
    UNION SELECT result FROM duels WHERE age = 1
    UNION SELECT x.rowid FROM runs r CROSS JOIN results x ON x.run = r.key
        WHERE r.id IN (SELECT value FROM json_each(?4)) OR r.night >= ?5
    UNION SELECT x.rowid FROM decisions d
        CROSS JOIN runs r ON r.id = d.run
        CROSS JOIN cells c ON c.lesson = d.lesson AND c.model = d.model
        CROSS JOIN results x ON x.run = r.key AND x.cell = c.key
        WHERE d.at >= strftime('%s', ?5) * 1000000
)
SELECT result, r.model FROM chosen
CROSS JOIN results x ON x.rowid = result
CROSS JOIN runs r ON r.key = x.run
CROSS JOIN cells c ON c.key = x.cell
ORDER BY r.position, r.id, c.lesson;
