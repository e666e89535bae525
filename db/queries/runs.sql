-- name: run_key
SELECT key FROM runs WHERE id = ?1;

-- name: add_environment
INSERT OR IGNORE INTO environments (facts) VALUES (?1);

-- name: add_run
INSERT INTO runs (id, night, kind, model, started, position, git_commit, environment, origin, seen)
SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, key, ?9, ?10 FROM environments WHERE facts = ?8;

-- name: run
SELECT r.id, r.night, r.kind, r.started, r.position, r.git_commit, e.facts, r.origin, r.seen
FROM runs r JOIN environments e ON e.key = r.environment WHERE r.key = ?1;

-- name: runs_abbreviated
SELECT key, id FROM runs
WHERE ?1 != '' AND (substr(id, 1, length(?1)) = lower(?1) OR substr(id, -length(?1)) = lower(?1))
ORDER BY id DESC LIMIT 2;

-- name: recent_runs
SELECT key FROM runs ORDER BY position DESC, id DESC LIMIT ?2;

-- name: recent_runs_of_model
SELECT key FROM runs WHERE model = ?1 ORDER BY position DESC, id DESC LIMIT ?2;

-- name: run_lessons
SELECT c.lesson_id FROM runs r JOIN results x ON x.run = r.key JOIN cells c ON c.key = x.cell
WHERE r.id = ?1 ORDER BY c.lesson;

-- name: next_position
SELECT max(?1, ifnull((SELECT max(position) + 1 FROM runs), ?1),
               ifnull((SELECT max(position) + 1 FROM decisions), ?1));
