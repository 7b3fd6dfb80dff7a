PRAGMA user_version = 3;
PRAGMA application_id = 1431586892;
BEGIN TRANSACTION;
CREATE TABLE chain (posting BIGINT PRIMARY KEY, message TEXT UNIQUE, hash TEXT NOT NULL, happened TEXT NOT NULL);
INSERT INTO "chain" VALUES(1,NULL,'11c069fc3f933360c6626daa90dc51f3','2026-12-30T09:17:43+00:00');
INSERT INTO "chain" VALUES(2,NULL,'ab6e45e59bfc7995b74aaa3103b895d9','2026-12-30T09:17:43+00:00');
INSERT INTO "chain" VALUES(3,NULL,'abbaab586d14d647643473ed680837ca','2026-12-30T09:17:44+00:00');
INSERT INTO "chain" VALUES(4,'535f3df3d0ba5aba3992fcf9044b682fc444e0b3c8afcfe8ccd7ece2d3bd204c','5f0f881daeb1e22dfdf0286c73e6fdc5','2030-01-01T00:00:00+00:00');
INSERT INTO "chain" VALUES(5,'045cb6be00cd87f93a19054f880fbbe0e696a53f3ca80827aa0e03464c4882ea','b01cad518845652101a4e1f235e8fb3c','2030-01-01T00:00:01+00:00');
CREATE TABLE head (body TEXT NOT NULL, history TEXT, hash TEXT);
INSERT INTO "head" VALUES('{"ledger":"e104a87ac2a946bc812ed9995b88c907","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":5,"generation":1,"balances":{"house:seeds":-5600000000000,"meter:mega":5000100000000,"meter:major":500050000000,"meter:minor":100030000000,"players:stakes":-1000000000,"reserve:mega":15000000,"reserve:major":7500000,"reserve:minor":4500000,"house":793000000},"winners":[],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null}','{"epoch":"e104a87ac2a946bc812ed9995b88c907","hash":"b01cad518845652101a4e1f235e8fb3c","position":5,"earlier_epochs":[],"suspension":null,"restored_at":null}','08887a130d251f3726fd1935fda19ad1');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, posting BIGINT, hash TEXT);
CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL, hash TEXT);
INSERT INTO "members" VALUES('A','{"id":"A","key_hash":"ce90a7ab97bffe868fbb100fa2acff3ab8a8f6494242c3b70dbf054cdc9a0adc","epoch":"58d8ce055ed940d581565ff28623b6cf","reconciled":true,"applied":{"58d8ce055ed940d581565ff28623b6cf":41},"newest":{"58d8ce055ed940d581565ff28623b6cf":"045cb6be00cd87f93a19054f880fbbe0e696a53f3ca80827aa0e03464c4882ea"},"resend":null}','2a9d8ddfd4e23d6a5458e2b025c48d08');
CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
INSERT INTO "movements" VALUES('2026-12-30T09:17','house:seeds','meter:major',500000000000);
INSERT INTO "movements" VALUES('2026-12-30T09:17','house:seeds','meter:mega',5000000000000);
INSERT INTO "movements" VALUES('2026-12-30T09:17','house:seeds','meter:minor',100000000000);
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
        receipt TEXT, changes TEXT,
        UNIQUE (epoch, message_id)
    );
INSERT INTO "postings" VALUES(1,'2026-12-30T09:17:43+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL,'{"head":{"ledger":"e104a87ac2a946bc812ed9995b88c907","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":1,"generation":0,"balances":{"house:seeds":-5600000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":100000000000},"winners":[],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null},"history":{"epoch":"e104a87ac2a946bc812ed9995b88c907","hash":null,"position":0,"earlier_epochs":[],"suspension":null,"restored_at":null},"members":[],"hits":[]}');
INSERT INTO "postings" VALUES(2,'2026-12-30T09:17:43+00:00','key',NULL,NULL,'record','Table A was given a key.',NULL,'{"head":{"ledger":"e104a87ac2a946bc812ed9995b88c907","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":2,"generation":1,"balances":{"house:seeds":-5600000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":100000000000},"winners":[],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null},"history":{"epoch":"e104a87ac2a946bc812ed9995b88c907","hash":"11c069fc3f933360c6626daa90dc51f3","position":0,"earlier_epochs":[],"suspension":null,"restored_at":null},"members":[{"id":"A","key_hash":"ce90a7ab97bffe868fbb100fa2acff3ab8a8f6494242c3b70dbf054cdc9a0adc","epoch":null,"reconciled":true,"applied":{},"newest":{},"resend":null}],"hits":[]}');
INSERT INTO "postings" VALUES(3,'2026-12-30T09:17:44+00:00','state',NULL,NULL,'state','',NULL,'{"head":null,"history":null,"members":[{"id":"A","key_hash":"ce90a7ab97bffe868fbb100fa2acff3ab8a8f6494242c3b70dbf054cdc9a0adc","epoch":"58d8ce055ed940d581565ff28623b6cf","reconciled":true,"applied":{"58d8ce055ed940d581565ff28623b6cf":0},"newest":{},"resend":null}],"hits":[]}');
INSERT INTO "postings" VALUES(4,'2026-12-30T09:17:44+00:00','wager','58d8ce055ed940d581565ff28623b6cf',20,'03d2cd5e89d64d94bf04-1/1','{"origin":"1ab1a9fb26b3438a9d01189789bf6288","epoch":"58d8ce055ed940d581565ff28623b6cf","id":20,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"round_id":"03d2cd5e89d64d94bf04-1","version":1}}','{"id":20,"position":4}','{"head":null,"history":null,"members":[{"id":"A","key_hash":"ce90a7ab97bffe868fbb100fa2acff3ab8a8f6494242c3b70dbf054cdc9a0adc","epoch":"58d8ce055ed940d581565ff28623b6cf","reconciled":true,"applied":{"58d8ce055ed940d581565ff28623b6cf":20},"newest":{"58d8ce055ed940d581565ff28623b6cf":"535f3df3d0ba5aba3992fcf9044b682fc444e0b3c8afcfe8ccd7ece2d3bd204c"},"resend":null}],"hits":[]}');
INSERT INTO "postings" VALUES(5,'2026-12-30T09:17:45+00:00','wager','58d8ce055ed940d581565ff28623b6cf',NULL,'03d2cd5e89d64d94bf04-2/1','{"origin":"1ab1a9fb26b3438a9d01189789bf6288","epoch":"58d8ce055ed940d581565ff28623b6cf","id":41,"follows":20,"at":"2030-01-01T00:00:01.500000Z","change":{"kind":"wager","round":2,"seat":1,"amount":500,"round_id":"03d2cd5e89d64d94bf04-2","version":1},"previous":"535f3df3d0ba5aba3992fcf9044b682fc444e0b3c8afcfe8ccd7ece2d3bd204c"}','{"id":41,"position":5}','{"head":null,"history":null,"members":[{"id":"A","key_hash":"ce90a7ab97bffe868fbb100fa2acff3ab8a8f6494242c3b70dbf054cdc9a0adc","epoch":"58d8ce055ed940d581565ff28623b6cf","reconciled":true,"applied":{"58d8ce055ed940d581565ff28623b6cf":41},"newest":{"58d8ce055ed940d581565ff28623b6cf":"045cb6be00cd87f93a19054f880fbbe0e696a53f3ca80827aa0e03464c4882ea"},"resend":null}],"hits":[]}');
CREATE TABLE resent (message TEXT PRIMARY KEY, table_id TEXT NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL);
CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:mega',5000000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:major',500000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:minor',100000000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(4,'players:stakes','house',396500000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(5,'players:stakes','house',396500000);
CREATE INDEX postings_by_subject ON postings (about, kind);
CREATE INDEX transfers_by_posting ON transfers (posting);
CREATE INDEX hits_by_subject ON hits (about);
CREATE TRIGGER postings_no_update BEFORE update ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER postings_no_delete BEFORE delete ON postings BEGIN SELECT RAISE(ABORT, 'postings is append-only'); END;
CREATE TRIGGER transfers_no_update BEFORE update ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
CREATE TRIGGER transfers_no_delete BEFORE delete ON transfers BEGIN SELECT RAISE(ABORT, 'transfers is append-only'); END;
CREATE INDEX open_hits ON hits (id) WHERE is_open = 1;
CREATE INDEX hits_by_award ON hits (award, posting);
CREATE INDEX chain_by_time ON chain (happened);
CREATE INDEX resent_by_table ON resent (table_id);
CREATE TRIGGER chain_no_update BEFORE update ON chain BEGIN SELECT RAISE(ABORT, 'chain is append-only'); END;
CREATE TRIGGER chain_no_delete BEFORE delete ON chain BEGIN SELECT RAISE(ABORT, 'chain is append-only'); END;
COMMIT;
