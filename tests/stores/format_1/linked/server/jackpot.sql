PRAGMA user_version = 1;
PRAGMA application_id = 1431586892;
BEGIN TRANSACTION;
CREATE TABLE head (body TEXT NOT NULL);
INSERT INTO "head" VALUES('{"ledger":"53ce6769709046e88c943c962e5ac392","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":4,"generation":1,"balances":{"house:seeds":-5600000000000,"meter:mega":5000100000000,"meter:major":500050000000,"meter:minor":100030000000,"players:stakes":-1000000000,"reserve:mega":15000000,"reserve:major":7500000,"reserve:minor":4500000,"house":793000000},"winners":[],"exported":null}');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "members" VALUES('A','{"id":"A","key_hash":"e6f4a77191dbfd0de900c0c909f9e36dfe4d721defd7986c8755c57b9876d4ed","epoch":"02c35177aab94e90a5337b7bd3b262c2","reconciled":true,"applied":{"02c35177aab94e90a5337b7bd3b262c2":35}}');
CREATE TABLE postings (
        id BIGINT PRIMARY KEY,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        epoch TEXT,
        message_id BIGINT,
        about TEXT,
        body TEXT NOT NULL,
        receipt TEXT,
        UNIQUE (epoch, message_id)
    );
INSERT INTO "postings" VALUES(1,'2026-12-30T09:17:29+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL);
INSERT INTO "postings" VALUES(2,'2026-12-30T09:17:29+00:00','key',NULL,NULL,'record','Table A was given a key.',NULL);
INSERT INTO "postings" VALUES(3,'2026-12-30T09:17:29+00:00','wager','02c35177aab94e90a5337b7bd3b262c2',15,'3ee14963d900491d95a4b08d99cbb0dd/1/1','{"origin":"3ee14963d900491d95a4b08d99cbb0dd","epoch":"02c35177aab94e90a5337b7bd3b262c2","id":15,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"award":null,"cards":null,"stake":null,"dealer":null,"second_signature_above":null,"signers":[]}}','{"id":15,"amount":null,"remark":null}');
INSERT INTO "postings" VALUES(4,'2026-12-30T09:17:30+00:00','wager','02c35177aab94e90a5337b7bd3b262c2',35,'3ee14963d900491d95a4b08d99cbb0dd/2/1','{"origin":"3ee14963d900491d95a4b08d99cbb0dd","epoch":"02c35177aab94e90a5337b7bd3b262c2","id":35,"follows":15,"at":"2030-01-01T00:00:01.500000Z","change":{"kind":"wager","round":2,"seat":1,"amount":500,"award":null,"cards":null,"stake":null,"dealer":null,"second_signature_above":null,"signers":[]}}','{"id":35,"amount":null,"remark":null}');
CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:mega',5000000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:major',500000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:minor',100000000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(3,'players:stakes','house',396500000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(4,'players:stakes','house',396500000);
CREATE INDEX postings_by_subject ON postings (about, kind);
CREATE INDEX transfers_by_posting ON transfers (posting);
CREATE INDEX hits_by_subject ON hits (about);
CREATE INDEX hits_by_award ON hits (award, id);
CREATE TRIGGER postings_no_update BEFORE update ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER postings_no_delete BEFORE delete ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER transfers_no_update BEFORE update ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
CREATE TRIGGER transfers_no_delete BEFORE delete ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
COMMIT;
