PRAGMA application_id = 1431586899;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE cached_from_link (digest TEXT NOT NULL);
CREATE TABLE changes (
        id BIGINT PRIMARY KEY,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        login TEXT NOT NULL,
        standing TEXT NOT NULL,
        hash TEXT NOT NULL
    );
INSERT INTO "changes" VALUES(1,'2026-12-29T02:58:08+00:00','staff','Demo dealer (11) was added, with the role dealer.','uth','920a9fc32cc27b5403595db2ea895404','6920aa3c872ee51a78acc2fb125a1fe7');
INSERT INTO "changes" VALUES(2,'2026-12-29T02:58:08+00:00','staff','Demo relief (12) was added, with the role dealer.','uth','c09526cfb183dbed65297ba285aa46ab','011e3da2562a3b2a5c1d9e67ab706771');
INSERT INTO "changes" VALUES(3,'2026-12-29T02:58:08+00:00','staff','Demo supervisor (21) was added, with the role supervisor.','uth','5f2087b0496bd432618efdc06dbd5203','afdb199fc0cc91b8dc76e2f5a0ea8472');
INSERT INTO "changes" VALUES(4,'2026-12-29T02:58:08+00:00','staff','Demo pit boss (22) was added, with the role supervisor.','uth','3cde4710955e969640a73e6bf67513ec','96f24499ea474db58e4529057e69518e');
INSERT INTO "changes" VALUES(5,'2026-12-29T02:58:08+00:00','staff','Demo technician (31) was added, with the role technician.','uth','3f28d6c9fcd7c2cc9b6e6d08bc6d0b7e','470e0fe32a1e706204610f61b371bc7f');
INSERT INTO "changes" VALUES(6,'2026-12-29T02:58:09+00:00','staff','Demo auditor (41) was added, with the role auditor.','uth','0a8eca9bff37116b1872fb370c216bf1','0527713053ad0c7adc4d7c8f22ae1fbb');
CREATE TABLE feed_keys (name TEXT PRIMARY KEY, key_hash TEXT NOT NULL);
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
INSERT INTO "staff" VALUES('11','Demo dealer','dealer','$argon2id$v=19$m=19456,t=2,p=1$l+EJFOE1UlZPalp6iEjexQ$FJXMhGVPVrCbKZKF2AzX82HcXI3DCA0fD6ON8BQiZv8',1,0,0.0);
INSERT INTO "staff" VALUES('12','Demo relief','dealer','$argon2id$v=19$m=19456,t=2,p=1$W5WCgB3XdGN1wd9qjCbOdw$gl8hK8OsFXYl4UOIRNekMjYSbyeHvYUIUkOVpvdwy08',1,0,0.0);
INSERT INTO "staff" VALUES('21','Demo supervisor','supervisor','$argon2id$v=19$m=19456,t=2,p=1$h0G3hY3UZnNdwUe8w/Ljog$pb7ICc6xGbcZamtn1FoGXF1inzWGp3GhqIFKFbPda+I',1,0,0.0);
INSERT INTO "staff" VALUES('22','Demo pit boss','supervisor','$argon2id$v=19$m=19456,t=2,p=1$apJV2hD7r8dhYYyc/wQQNw$RconSd2BUzCHubhN9WJdBiDFl2925HMeJNIxKwoDaTc',1,0,0.0);
INSERT INTO "staff" VALUES('31','Demo technician','technician','$argon2id$v=19$m=19456,t=2,p=1$9BfSe2A8C6FzQXjML/ehTQ$LePx15bg/YYMXfqlEzj5B1WhZGfDBdolqRLKv/gPolQ',1,0,0.0);
INSERT INTO "staff" VALUES('41','Demo auditor','auditor','$argon2id$v=19$m=19456,t=2,p=1$YjE9E1+0UKoIhQ5FRw9SYg$E5/rfkAMITcS00ZFitSPAgXuZUA43ncB8tEizYtPFic',1,0,0.0);
CREATE TRIGGER changes_no_update BEFORE update ON changes BEGIN SELECT RAISE(ABORT, 'changes is append-only'); END;
CREATE TRIGGER changes_no_delete BEFORE delete ON changes BEGIN SELECT RAISE(ABORT, 'changes is append-only'); END;
COMMIT;
