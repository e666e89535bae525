-- Each query follows a line that names it; recorder/store/ asks for it by that name.

-- name: format
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
FROM pragma_application_id, pragma_user_version;

-- A pragma takes no parameters, so this one is a printf format.
-- name: mark_format
PRAGMA application_id = %d; PRAGMA user_version = %d;

-- name: for_reading
PRAGMA query_only = ON;

-- name: for_writing
PRAGMA query_only = OFF;

-- name: check_keys
PRAGMA foreign_keys = ON;

-- name: begin_reading
BEGIN;

-- name: begin
BEGIN IMMEDIATE;

-- name: commit
COMMIT;

-- name: rollback
ROLLBACK;

-- name: first_fault
SELECT integrity_check FROM pragma_integrity_check(1) WHERE integrity_check != 'ok'
UNION ALL
SELECT 'a row of ' || "table" || ' names a missing row of ' || parent FROM pragma_foreign_key_check
UNION ALL
SELECT 'a decision names a missing result of run ' || d.run FROM decisions d
WHERE NOT EXISTS (SELECT 1 FROM runs r CROSS JOIN results x ON x.run = r.key AND x.cell = d.cell
                  WHERE r.id = d.run)
LIMIT 1;

-- name: database_id
SELECT id FROM this_database;
