-- name: add_decision
INSERT INTO decisions (lesson, model, run, accepted, at, position, person, reason)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO NOTHING;

-- name: decisions
SELECT lesson, model, run, accepted, at, position, person, reason FROM decisions
WHERE (?2 IS NULL OR model = ?2) AND (?3 IS NULL OR run = ?3)
ORDER BY position, run, lesson, model, accepted, at, person, reason;

-- name: decisions_of_lesson
SELECT lesson, model, run, accepted, at, position, person, reason FROM decisions
WHERE lesson = ?1 AND (?2 IS NULL OR model = ?2) AND (?3 IS NULL OR run = ?3)
ORDER BY position, run, model, accepted, at, person, reason;
