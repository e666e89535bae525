-- name: has_content
SELECT 1 FROM contents WHERE hash = ?1;

-- name: add_content
INSERT INTO contents (hash, size, data) VALUES (?1, ?2, ?3);

-- name: content
SELECT size, data FROM contents WHERE hash = ?1;

-- name: content_hashes
SELECT hash FROM contents;
