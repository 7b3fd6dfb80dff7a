PRAGMA application_id = 1431586899;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE cached_from_link (digest TEXT NOT NULL);
CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT NOT NULL REFERENCES staff);
CREATE TABLE staff (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL,
        pin_hash TEXT NOT NULL,
        active INTEGER NOT NULL DEFAULT 1,
        failures INTEGER NOT NULL DEFAULT 0,
        failed_at DOUBLE PRECISION NOT NULL DEFAULT 0
    );
INSERT INTO "staff" VALUES('21','Demo supervisor','supervisor','$argon2id$v=19$m=19456,t=2,p=1$qn8kR54xcRo4VVvuq+p81g$eCQRNtZGzORhErKb9RB5ohWNO0gIRisNE0irxkb8x70',1,0,0.0);
COMMIT;
