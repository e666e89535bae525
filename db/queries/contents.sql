-- name: has_content
SELECT 1 FROM contents WHERE hash = ?1;

-- name: add_content
INSERT INTO contents (hash, size, data) VALUES (?1, ?2, ?3);

-- name: content
SELECT size, data FROM contents WHERE hash = ?1;

-- name: content_hashes
SELECT hash FROM contents;

-- name: add_omission
INSERT INTO omissions (hash, summary) VALUES (?1, nullif(?2, x''))
ON CONFLICT DO UPDATE SET summary = ifnull(summary, excluded.summary);

-- name: omission
SELECT summary FROM omissions WHERE hash = ?1 AND hash NOT IN (SELECT hash FROM contents);
