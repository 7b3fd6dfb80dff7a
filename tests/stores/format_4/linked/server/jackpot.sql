PRAGMA application_id = 1431586892;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
CREATE TABLE award_sums (
        hit BIGINT NOT NULL,
        award TEXT NOT NULL,
        happened TEXT NOT NULL,
        table_id TEXT NOT NULL,
        awards BIGINT NOT NULL,
        won BIGINT NOT NULL,
        paid BIGINT NOT NULL,
        recovered BIGINT NOT NULL,
        owed BIGINT NOT NULL,
        house_funded BIGINT NOT NULL,
        PRIMARY KEY (hit, award)
    );
CREATE TABLE chain (posting BIGINT PRIMARY KEY, message TEXT UNIQUE, hash TEXT NOT NULL, happened TEXT NOT NULL);
INSERT INTO "chain" VALUES(1,NULL,'89178408cc0bde47a035569c931fa5da','2026-12-31T09:31:38+00:00');
INSERT INTO "chain" VALUES(2,NULL,'362eea38af6685760088d9a5de254722','2026-12-31T09:31:38+00:00');
INSERT INTO "chain" VALUES(3,NULL,'7b5a0c41325497b34a78daf3c1ee866f','2026-12-31T09:31:39+00:00');
INSERT INTO "chain" VALUES(4,NULL,'109e926dff5bfb1be3c1711142209e6e','2026-12-31T09:31:40+00:00');
INSERT INTO "chain" VALUES(5,'29b29d265867c2ecc0a4b4a79fd3f5ce00308521b210227fa3d7b700a8517217','43821b4af7032f5de85818be51c3592c','2030-01-01T00:00:00+00:00');
INSERT INTO "chain" VALUES(6,'a39e4e8757f03cb2ad71dd44dad06a7aa45e5ba193ebd3af70f466f887202c6b','0fc574e4c4774c03396aece8b7296265','2030-01-01T00:00:01+00:00');
CREATE TABLE head (body TEXT NOT NULL, history TEXT, checksum TEXT);
INSERT INTO "head" VALUES('{"ledger":"c36acb26639942cfb8844edc7defa632","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":6,"generation":1,"balances":{"house:seeds":-5650000000000,"meter:mega":5000100000000,"meter:major":500050000000,"meter:minor":150030000000,"players:stakes":-1000000000,"reserve:mega":15000000,"reserve:major":7500000,"reserve:minor":6500000,"house":791000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":null,"display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]}','{"epoch":"c36acb26639942cfb8844edc7defa632","hash":"0fc574e4c4774c03396aece8b7296265","position":6,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]}','8170e73e1cadd18ae714615c8a4abd56');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, posting BIGINT, hash TEXT);
CREATE TABLE longer_movements (
        length INTEGER NOT NULL,
        period TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (length, period, source, target)
    );
INSERT INTO "longer_movements" VALUES(7,'2026-12','house:seeds','meter:major',500000000000);
INSERT INTO "longer_movements" VALUES(7,'2026-12','house:seeds','meter:mega',5000000000000);
INSERT INTO "longer_movements" VALUES(7,'2026-12','house:seeds','meter:minor',150000000000);
INSERT INTO "longer_movements" VALUES(10,'2026-12-31','house:seeds','meter:major',500000000000);
INSERT INTO "longer_movements" VALUES(10,'2026-12-31','house:seeds','meter:mega',5000000000000);
INSERT INTO "longer_movements" VALUES(10,'2026-12-31','house:seeds','meter:minor',150000000000);
INSERT INTO "longer_movements" VALUES(13,'2026-12-31T09','house:seeds','meter:major',500000000000);
INSERT INTO "longer_movements" VALUES(13,'2026-12-31T09','house:seeds','meter:mega',5000000000000);
INSERT INTO "longer_movements" VALUES(13,'2026-12-31T09','house:seeds','meter:minor',150000000000);
CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL, hash TEXT);
INSERT INTO "members" VALUES('A','{"id":"A","key_hash":"64900bf72155efdff0349c48e7be63f8c296e5dab0e3732302db13bdbf68ffc4","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","reconciled":true,"applied":{"e7e1cf9cb9cc4c26aabb09835ad79950":41},"newest":{"e7e1cf9cb9cc4c26aabb09835ad79950":"a39e4e8757f03cb2ad71dd44dad06a7aa45e5ba193ebd3af70f466f887202c6b"},"resend":null}','2f06a806c8bc4500b7a0dc93bcab1aee');
CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
INSERT INTO "movements" VALUES('2026-12-31T09:31','house:seeds','meter:major',500000000000);
INSERT INTO "movements" VALUES('2026-12-31T09:31','house:seeds','meter:mega',5000000000000);
INSERT INTO "movements" VALUES('2026-12-31T09:31','house:seeds','meter:minor',150000000000);
CREATE TABLE movements_through (posting BIGINT NOT NULL);
INSERT INTO "movements_through" VALUES(2);
CREATE TABLE pool_events (
        id BIGINT PRIMARY KEY,
        place BIGINT NOT NULL,
        is_a_change INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash TEXT NOT NULL
    );
INSERT INTO "pool_events" VALUES(0,0,1,'{"id":0,"place":0,"at":"2026-12-31T09:31:38.187186Z","event":{"transfers":[],"kind":"movement"},"after":{"pools":{},"balances":{},"closed":{}}}','25c57ce21c0b62f192a4d9430031bc65');
INSERT INTO "pool_events" VALUES(2,1798709498,1,'{"id":2,"place":1798709498,"at":"2026-12-31T09:31:38.187186Z","event":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"successors":{},"kind":"pools"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"closed":{}}}','86f60232a8fad385e1a11978a3ffa817');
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
INSERT INTO "postings" VALUES(1,'2026-12-31T09:31:38+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL,'{"head":{"ledger":"c36acb26639942cfb8844edc7defa632","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":null},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":1,"generation":0,"balances":{"house:seeds":-5650000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":null,"display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"c36acb26639942cfb8844edc7defa632","hash":null,"position":0,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[],"hits":[],"pool_events":[{"id":0,"place":0,"at":"2026-12-31T09:31:38.187186Z","event":{"transfers":[],"kind":"movement"},"after":{"pools":{},"balances":{},"closed":{}}},{"id":2,"place":1798709498,"at":"2026-12-31T09:31:38.187186Z","event":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"successors":{},"kind":"pools"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"closed":{}}}],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(2,'2026-12-31T09:31:38+00:00','state',NULL,NULL,'state','',NULL,'{"head":{"ledger":"c36acb26639942cfb8844edc7defa632","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":2,"generation":0,"balances":{"house:seeds":-5650000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":null,"display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"c36acb26639942cfb8844edc7defa632","hash":"89178408cc0bde47a035569c931fa5da","position":0,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[],"hits":[],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(3,'2026-12-31T09:31:39+00:00','key',NULL,NULL,'record','Table A was given a key.',NULL,'{"head":{"ledger":"c36acb26639942cfb8844edc7defa632","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":3,"generation":1,"balances":{"house:seeds":-5650000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":null,"display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"c36acb26639942cfb8844edc7defa632","hash":"362eea38af6685760088d9a5de254722","position":0,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[{"id":"A","key_hash":"64900bf72155efdff0349c48e7be63f8c296e5dab0e3732302db13bdbf68ffc4","epoch":null,"reconciled":true,"applied":{},"newest":{},"resend":null}],"hits":[],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(4,'2026-12-31T09:31:40+00:00','state',NULL,NULL,'state','',NULL,'{"head":null,"history":null,"members":[{"id":"A","key_hash":"64900bf72155efdff0349c48e7be63f8c296e5dab0e3732302db13bdbf68ffc4","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","reconciled":true,"applied":{"e7e1cf9cb9cc4c26aabb09835ad79950":0},"newest":{},"resend":null}],"hits":[],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(5,'2026-12-31T09:31:40+00:00','wager','e7e1cf9cb9cc4c26aabb09835ad79950',20,'dbf02833fa1540a5b76a-1/1','{"origin":"c508f33fbc7640ff985338e177827067","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","id":20,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"round_id":"dbf02833fa1540a5b76a-1","version":1}}','{"id":20,"position":5}','{"head":null,"history":null,"members":[{"id":"A","key_hash":"64900bf72155efdff0349c48e7be63f8c296e5dab0e3732302db13bdbf68ffc4","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","reconciled":true,"applied":{"e7e1cf9cb9cc4c26aabb09835ad79950":20},"newest":{"e7e1cf9cb9cc4c26aabb09835ad79950":"29b29d265867c2ecc0a4b4a79fd3f5ce00308521b210227fa3d7b700a8517217"},"resend":null}],"hits":[],"pool_events":[],"stakes":500,"stakes_at":21474836480}');
INSERT INTO "postings" VALUES(6,'2026-12-31T09:31:40+00:00','wager','e7e1cf9cb9cc4c26aabb09835ad79950',NULL,'dbf02833fa1540a5b76a-2/1','{"origin":"c508f33fbc7640ff985338e177827067","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","id":41,"follows":20,"at":"2030-01-01T00:00:01.500000Z","change":{"kind":"wager","round":2,"seat":1,"amount":500,"round_id":"dbf02833fa1540a5b76a-2","version":1},"previous":"29b29d265867c2ecc0a4b4a79fd3f5ce00308521b210227fa3d7b700a8517217"}','{"id":41,"position":6}','{"head":null,"history":null,"members":[{"id":"A","key_hash":"64900bf72155efdff0349c48e7be63f8c296e5dab0e3732302db13bdbf68ffc4","epoch":"e7e1cf9cb9cc4c26aabb09835ad79950","reconciled":true,"applied":{"e7e1cf9cb9cc4c26aabb09835ad79950":41},"newest":{"e7e1cf9cb9cc4c26aabb09835ad79950":"a39e4e8757f03cb2ad71dd44dad06a7aa45e5ba193ebd3af70f466f887202c6b"},"resend":null}],"hits":[],"pool_events":[],"stakes":500,"stakes_at":25769803776}');
CREATE TABLE resent (message TEXT PRIMARY KEY, table_id TEXT NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL);
CREATE TABLE stake_sums (
        quarter TEXT NOT NULL,
        epoch TEXT NOT NULL,
        wagers BIGINT NOT NULL,
        refunds BIGINT NOT NULL,
        staked BIGINT NOT NULL,
        refunded BIGINT NOT NULL,
        reconciled BIGINT NOT NULL,
        to_meters BIGINT NOT NULL,
        to_reserves BIGINT NOT NULL,
        PRIMARY KEY (quarter, epoch)
    );
CREATE TABLE stakes (place BIGINT PRIMARY KEY, amount BIGINT NOT NULL)
 WITHOUT ROWID;
INSERT INTO "stakes" VALUES(21474836480,500);
INSERT INTO "stakes" VALUES(25769803776,500);
CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:mega',5000000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:major',500000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:minor',150000000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(5,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(5,'players:stakes','reserve:minor',3250000);
INSERT INTO "transfers" VALUES(5,'players:stakes','house',395500000);
INSERT INTO "transfers" VALUES(6,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(6,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(6,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(6,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(6,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(6,'players:stakes','reserve:minor',3250000);
INSERT INTO "transfers" VALUES(6,'players:stakes','house',395500000);
CREATE TABLE unsummed_hits (hit BIGINT PRIMARY KEY);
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
CREATE INDEX pool_events_in_order ON pool_events (place, is_a_change, id);
CREATE INDEX award_sums_by_time ON award_sums (happened);
CREATE INDEX orders_by_time_given ON chain (happened) WHERE message IS NULL;
COMMIT;
