-- Several checkouts may share one database, so each connection keeps its view of it in temporary
-- tables. They hide those of the same name in the file.

-- name: make_view
CREATE TEMP TABLE set_aside (decision INTEGER PRIMARY KEY);
INSERT INTO temp.set_aside SELECT decision FROM main.set_aside;
CREATE TEMP TABLE lesson_names (lesson_id TEXT PRIMARY KEY, lesson TEXT NOT NULL);
CREATE INDEX temp.lesson_names_by_name ON lesson_names (lesson);
CREATE TEMP TABLE hidden_cells (cell INTEGER PRIMARY KEY);

-- A view in the file can't see a temporary table, so these are made again.
-- name: views_to_copy
SELECT 'CREATE TEMP ' || substr(sql, length('CREATE ') + 1) FROM main.sqlite_schema
WHERE type = 'view' AND name IN ('standing_decisions', 'baselines', 'cell_states');

-- name: clear_view
DELETE FROM lesson_names; DELETE FROM hidden_cells;

-- name: clear_set_aside
DELETE FROM temp.set_aside;

-- name: save_view
DELETE FROM main.set_aside WHERE decision NOT IN temp.set_aside;
INSERT OR IGNORE INTO main.set_aside SELECT decision FROM temp.set_aside;
UPDATE cells SET lesson = n.lesson FROM lesson_names n
WHERE n.lesson_id = cells.lesson_id AND n.lesson != cells.lesson;

-- name: name_lesson
INSERT OR REPLACE INTO lesson_names VALUES (?1, ?2);

-- name: hide_cell
INSERT OR IGNORE INTO hidden_cells SELECT key FROM cells WHERE lesson_id = ?1 AND model = ?2;

-- Of a cell's decisions, those that are filed or in the list ?4, unless they are in ?3.
-- name: set_aside
INSERT OR IGNORE INTO temp.set_aside
SELECT d.key FROM cells c CROSS JOIN decisions d ON d.cell = c.key
WHERE c.lesson_id = ?1 AND c.model = ?2
    AND d.position || ' ' || d.run NOT IN (SELECT value FROM json_each(?3))
    AND (d.key IN filed OR d.position || ' ' || d.run IN (SELECT value FROM json_each(?4)));

-- name: unfiled_decisions
SELECT facts FROM cells c CROSS JOIN decisions d ON d.cell = c.key
WHERE c.lesson_id = ?1 AND c.model = ?2 AND d.key NOT IN filed ORDER BY d.position;

-- name: has_decision
SELECT 1 FROM cells c CROSS JOIN decisions d ON d.cell = c.key
WHERE c.lesson_id = ?1 AND c.model = ?2 AND d.position = ?3 AND d.run = ?4;

-- name: file_decision
INSERT OR IGNORE INTO filed
SELECT d.key FROM cells c CROSS JOIN decisions d ON d.cell = c.key
WHERE c.lesson_id = ?1 AND c.model = ?2 AND d.position = ?3 AND d.run = ?4;

-- name: is_branch_lesson
SELECT 1 FROM branch_lessons WHERE lesson_id = ?1;

-- name: add_branch_lesson
INSERT OR IGNORE INTO branch_lessons VALUES (?1);
