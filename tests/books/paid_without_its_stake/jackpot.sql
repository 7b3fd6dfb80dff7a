PRAGMA application_id = 1431586892;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE head (body TEXT NOT NULL);
INSERT INTO "head" VALUES('{"ledger":"84144c872aa94ff292f47e1486f1c240","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":4,"generation":0,"balances":{"house:seeds":-5600000000000,"meter:mega":5000050000000,"meter:major":500025000000,"meter:minor":100015000000,"players:stakes":-500000000,"reserve:mega":7500000,"reserve:major":3750000,"reserve:minor":2250000,"house":-4603500000,"claimed":0,"players:winnings":5000000000},"winners":[],"exported":null}');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1);
INSERT INTO "hits" VALUES(3,'37ddd9acee024bef8ee456d622ffbaeb/1/1','full_house','{"id":3,"table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"full_house","cards":"Qh Qd | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"4dc105214c364788a22d8c62fd265ce9","second_signature_above":10000000,"amount":5000,"house_funded":5000,"paid":5000,"signers":[],"rejected":false,"remarks":[],"awaits_its_table":false}',0);
CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "members" VALUES('Demo','{"id":"Demo","key_hash":null,"epoch":"4dc105214c364788a22d8c62fd265ce9","reconciled":true,"applied":{"4dc105214c364788a22d8c62fd265ce9":34}}');
CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
INSERT INTO "movements" VALUES('2026-12-26T09:19','house:seeds','meter:major',500000000000);
INSERT INTO "movements" VALUES('2026-12-26T09:19','house:seeds','meter:mega',5000000000000);
INSERT INTO "movements" VALUES('2026-12-26T09:19','house:seeds','meter:minor',100000000000);
CREATE TABLE movements_through (posting BIGINT NOT NULL);
INSERT INTO "movements_through" VALUES(1);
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
INSERT INTO "postings" VALUES(1,'2026-12-26T09:19:57+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL);
INSERT INTO "postings" VALUES(2,'2026-12-26T09:19:58+00:00','wager','4dc105214c364788a22d8c62fd265ce9',15,'37ddd9acee024bef8ee456d622ffbaeb/1/1','{"origin":"37ddd9acee024bef8ee456d622ffbaeb","epoch":"4dc105214c364788a22d8c62fd265ce9","id":15,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"award":null,"cards":null,"stake":null,"dealer":null,"second_signature_above":null,"signers":[]}}','{"id":15,"amount":null,"remark":null}');
INSERT INTO "postings" VALUES(3,'2026-12-26T09:19:58+00:00','claim','4dc105214c364788a22d8c62fd265ce9',30,'37ddd9acee024bef8ee456d622ffbaeb/1/1','{"origin":"37ddd9acee024bef8ee456d622ffbaeb","epoch":"4dc105214c364788a22d8c62fd265ce9","id":30,"follows":15,"at":"2030-01-01T00:00:01Z","change":{"kind":"claim","round":1,"seat":1,"amount":5000,"award":"full_house","cards":"Qh Qd | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"second_signature_above":10000000,"signers":[]}}','{"id":30,"amount":5000,"remark":null}');
INSERT INTO "postings" VALUES(4,'2026-12-26T09:19:58+00:00','payment','4dc105214c364788a22d8c62fd265ce9',34,'37ddd9acee024bef8ee456d622ffbaeb/1/1','{"origin":"37ddd9acee024bef8ee456d622ffbaeb","epoch":"4dc105214c364788a22d8c62fd265ce9","id":34,"follows":30,"at":"2030-01-01T00:00:01.250000Z","change":{"kind":"payment","round":1,"seat":1,"amount":5000,"award":"full_house","cards":null,"stake":null,"dealer":null,"second_signature_above":null,"signers":[]}}','{"id":34,"amount":5000,"remark":null}');
CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:mega',5000000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:major',500000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:minor',100000000000);
INSERT INTO "transfers" VALUES(2,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(2,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(2,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(2,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(2,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(2,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(2,'players:stakes','house',396500000);
INSERT INTO "transfers" VALUES(3,'house','claimed',5000000000);
INSERT INTO "transfers" VALUES(4,'claimed','players:winnings',5000000000);
CREATE INDEX postings_by_subject ON postings (about, kind);
CREATE INDEX transfers_by_posting ON transfers (posting);
CREATE INDEX hits_by_subject ON hits (about);
CREATE INDEX hits_by_award ON hits (award, id);
CREATE TRIGGER postings_no_update BEFORE update ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER postings_no_delete BEFORE delete ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER transfers_no_update BEFORE update ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
CREATE TRIGGER transfers_no_delete BEFORE delete ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
CREATE INDEX open_hits ON hits (id) WHERE is_open = 1;
COMMIT;
