PRAGMA application_id = 1431586892;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE chain (posting BIGINT PRIMARY KEY, message TEXT UNIQUE, hash TEXT NOT NULL, happened TEXT NOT NULL);
INSERT INTO "chain" VALUES(1,NULL,'0331e2adc08cf3338c0d3707dc426412','2026-12-29T02:58:09+00:00');
INSERT INTO "chain" VALUES(2,NULL,'54fc1982c2ce2d8a3bc07547c670266c','2026-12-29T02:58:09+00:00');
INSERT INTO "chain" VALUES(3,'20d6feaa6f47cb93fe60f6f22caad5c1c79522b2d865f600352b5b8d2079d424','288e44b90d126d2aa0f42b35d809928e','2030-01-01T00:00:00+00:00');
INSERT INTO "chain" VALUES(4,'839685d27a0aa41ed19bb951360b56df897f8c444986fd16f16f18c4cf6e66c0','17964c139fe5dc669219a63dab980c60','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(5,'b8e5efc73f52692927d0c47b4e2255c4d8193a24cd33547f0858f1f5e85efd92','728fb38f135ec658ce9d91526c61dc6e','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(6,'60eb2d51bbf5b53999c5e56df38682deb0274b2d99119e74ed9d545f7a9cf190','e05fc62749a08e27e5c5d60cc52f4b6e','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(7,'002356322edbe56ad1c40a00596fd69286404a4b3ad5deeff3fe5dc2b5473de8','5f1f9956bf29c700d3703d49676a7a53','2030-01-01T00:00:01+00:00');
CREATE TABLE head (body TEXT NOT NULL, history TEXT, hash TEXT);
INSERT INTO "head" VALUES('{"ledger":"0ab38960f94e402784eb9eb75d9f6e42","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":7,"generation":1,"balances":{"house:seeds":-10599992500000,"meter:mega":5000050000000,"meter:major":500050000000,"meter:minor":100030000000,"players:stakes":-1000000000,"reserve:mega":7500000,"reserve:major":7500000,"reserve:minor":4500000,"house":793000000,"claimed":0,"players:winnings":5000050000000},"winners":[{"hit":4,"table":"Demo","award":"mega","amount":5000050,"at":"2030-01-01T00:00:01Z"}],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null}','{"epoch":"0ab38960f94e402784eb9eb75d9f6e42","hash":"5f1f9956bf29c700d3703d49676a7a53","position":7,"earlier_epochs":[],"suspension":null,"restored_at":null}','76d70751dc3e49fc5ef1005be87f4b17');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, posting BIGINT, hash TEXT);
INSERT INTO "hits" VALUES(4,'d42112ddff9c49d8a811-1/1','mega','{"id":4,"uid":"839685d27a0aa41e","posting":4,"about":"d42112ddff9c49d8a811-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 3d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"234c95c2c7cd4458abd663fcd03902a4","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":5000050,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":false,"paid_in_its_place":0,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{"reserve:mega":7500000,"house:seeds":4999992500000},"is_left_to_the_pit":false,"recovered":0,"is_forgone":false}',0,4,'71bffeed834107875b6e89d5e17538ad');
CREATE TABLE members (id TEXT PRIMARY KEY, body TEXT NOT NULL, hash TEXT);
INSERT INTO "members" VALUES('Demo','{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":53},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"002356322edbe56ad1c40a00596fd69286404a4b3ad5deeff3fe5dc2b5473de8"},"resend":null}','e778e22b2933eb298b50df93dfca97be');
CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
INSERT INTO "movements" VALUES('2026-12-29T02:58','house:seeds','meter:major',500000000000);
INSERT INTO "movements" VALUES('2026-12-29T02:58','house:seeds','meter:mega',5000000000000);
INSERT INTO "movements" VALUES('2026-12-29T02:58','house:seeds','meter:minor',100000000000);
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
INSERT INTO "postings" VALUES(1,'2026-12-29T02:58:09+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL,'{"head":{"ledger":"0ab38960f94e402784eb9eb75d9f6e42","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":1,"generation":0,"balances":{"house:seeds":-5600000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":100000000000},"winners":[],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null},"history":{"epoch":"0ab38960f94e402784eb9eb75d9f6e42","hash":null,"position":0,"earlier_epochs":[],"suspension":null,"restored_at":null},"members":[],"hits":[]}');
INSERT INTO "postings" VALUES(2,'2026-12-29T02:58:09+00:00','state',NULL,NULL,'state','',NULL,'{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":0},"newest":{},"resend":null}],"hits":[]}');
INSERT INTO "postings" VALUES(3,'2026-12-29T02:58:09+00:00','wager','234c95c2c7cd4458abd663fcd03902a4',19,'d42112ddff9c49d8a811-1/1','{"origin":"cbfb517b87e34ab3a0bd272c05190a3b","epoch":"234c95c2c7cd4458abd663fcd03902a4","id":19,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"round_id":"d42112ddff9c49d8a811-1","version":1}}','{"id":19,"position":3}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":19},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"20d6feaa6f47cb93fe60f6f22caad5c1c79522b2d865f600352b5b8d2079d424"},"resend":null}],"hits":[]}');
INSERT INTO "postings" VALUES(4,'2026-12-29T02:58:09+00:00','claim','234c95c2c7cd4458abd663fcd03902a4',NULL,'d42112ddff9c49d8a811-1/1','{"origin":"cbfb517b87e34ab3a0bd272c05190a3b","epoch":"234c95c2c7cd4458abd663fcd03902a4","id":35,"follows":19,"at":"2030-01-01T00:00:01Z","change":{"kind":"claim","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 3d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"second_signature_above":10000000,"round_id":"d42112ddff9c49d8a811-1","version":1,"part":{"pool":"mega"}},"previous":"20d6feaa6f47cb93fe60f6f22caad5c1c79522b2d865f600352b5b8d2079d424"}','{"id":35,"amount":5000050,"position":4,"hit":4,"handed_over":5000050}','{"head":{"ledger":"0ab38960f94e402784eb9eb75d9f6e42","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"}},"currency":{"code":"USD","locale":"en_US"},"tax":{"amount":60000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":100000,"contribution":"3%","reserve":"0.45%","cap":null}},"version":4,"generation":1,"balances":{"house:seeds":-10599992500000,"meter:mega":5000000000000,"meter:major":500025000000,"meter:minor":100015000000,"players:stakes":-500000000,"reserve:mega":0,"reserve:major":3750000,"reserve:minor":2250000,"house":396500000,"claimed":5000050000000},"winners":[],"exported":null,"closed":{},"proposal":null,"two_to_lower":false,"rule_sets":[],"terms_in_the_file":null},"history":{"epoch":"0ab38960f94e402784eb9eb75d9f6e42","hash":"288e44b90d126d2aa0f42b35d809928e","position":4,"earlier_epochs":[],"suspension":null,"restored_at":null},"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":35},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"839685d27a0aa41ed19bb951360b56df897f8c444986fd16f16f18c4cf6e66c0"},"resend":null}],"hits":[{"id":4,"uid":"839685d27a0aa41e","posting":4,"about":"d42112ddff9c49d8a811-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 3d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"234c95c2c7cd4458abd663fcd03902a4","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":0,"signers":[],"rejected":false,"remarks":[],"awaits_its_table":true,"paid_in_its_place":0,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{"reserve:mega":7500000,"house:seeds":4999992500000},"is_left_to_the_pit":false,"recovered":0,"is_forgone":false}]}');
INSERT INTO "postings" VALUES(5,'2026-12-29T02:58:09+00:00','verification','234c95c2c7cd4458abd663fcd03902a4',NULL,'d42112ddff9c49d8a811-1/1','{"origin":"cbfb517b87e34ab3a0bd272c05190a3b","epoch":"234c95c2c7cd4458abd663fcd03902a4","id":41,"follows":35,"at":"2030-01-01T00:00:01.250000Z","change":{"kind":"verification","round":1,"seat":1,"award":"mega","dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"round_id":"d42112ddff9c49d8a811-1","version":1},"previous":"839685d27a0aa41ed19bb951360b56df897f8c444986fd16f16f18c4cf6e66c0"}','{"id":41,"amount":5000050,"position":5,"hit":4,"handed_over":5000050}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":41},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"b8e5efc73f52692927d0c47b4e2255c4d8193a24cd33547f0858f1f5e85efd92"},"resend":null}],"hits":[{"id":4,"uid":"839685d27a0aa41e","posting":4,"about":"d42112ddff9c49d8a811-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 3d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"234c95c2c7cd4458abd663fcd03902a4","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":0,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":true,"paid_in_its_place":0,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{"reserve:mega":7500000,"house:seeds":4999992500000},"is_left_to_the_pit":false,"recovered":0,"is_forgone":false}]}');
INSERT INTO "postings" VALUES(6,'2026-12-29T02:58:09+00:00','payment','234c95c2c7cd4458abd663fcd03902a4',NULL,'d42112ddff9c49d8a811-1/1','{"origin":"cbfb517b87e34ab3a0bd272c05190a3b","epoch":"234c95c2c7cd4458abd663fcd03902a4","id":47,"follows":41,"at":"2030-01-01T00:00:01.500000Z","change":{"kind":"payment","round":1,"seat":1,"amount":5000050,"award":"mega","stake":500,"round_id":"d42112ddff9c49d8a811-1","version":1,"handed_over":5000050,"part":{"pool":"mega"}},"previous":"b8e5efc73f52692927d0c47b4e2255c4d8193a24cd33547f0858f1f5e85efd92"}','{"id":47,"amount":5000050,"position":6,"hit":4,"handed_over":5000050}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":47},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"60eb2d51bbf5b53999c5e56df38682deb0274b2d99119e74ed9d545f7a9cf190"},"resend":null}],"hits":[{"id":4,"uid":"839685d27a0aa41e","posting":4,"about":"d42112ddff9c49d8a811-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 3d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"234c95c2c7cd4458abd663fcd03902a4","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":5000050,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":false,"paid_in_its_place":0,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{"reserve:mega":7500000,"house:seeds":4999992500000},"is_left_to_the_pit":false,"recovered":0,"is_forgone":false}]}');
INSERT INTO "postings" VALUES(7,'2026-12-29T02:58:09+00:00','wager','234c95c2c7cd4458abd663fcd03902a4',NULL,'d42112ddff9c49d8a811-2/2','{"origin":"cbfb517b87e34ab3a0bd272c05190a3b","epoch":"234c95c2c7cd4458abd663fcd03902a4","id":53,"follows":47,"at":"2030-01-01T00:00:01.750000Z","change":{"kind":"wager","round":2,"seat":2,"amount":500,"round_id":"d42112ddff9c49d8a811-2","version":1},"previous":"60eb2d51bbf5b53999c5e56df38682deb0274b2d99119e74ed9d545f7a9cf190"}','{"id":53,"position":7}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"234c95c2c7cd4458abd663fcd03902a4","reconciled":true,"applied":{"234c95c2c7cd4458abd663fcd03902a4":53},"newest":{"234c95c2c7cd4458abd663fcd03902a4":"002356322edbe56ad1c40a00596fd69286404a4b3ad5deeff3fe5dc2b5473de8"},"resend":null}],"hits":[]}');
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
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(3,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(3,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(3,'players:stakes','house',396500000);
INSERT INTO "transfers" VALUES(4,'meter:mega','claimed',5000050000000);
INSERT INTO "transfers" VALUES(4,'reserve:mega','meter:mega',7500000);
INSERT INTO "transfers" VALUES(4,'house:seeds','meter:mega',4999992500000);
INSERT INTO "transfers" VALUES(6,'claimed','players:winnings',5000050000000);
INSERT INTO "transfers" VALUES(7,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(7,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(7,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(7,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(7,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(7,'players:stakes','reserve:minor',2250000);
INSERT INTO "transfers" VALUES(7,'players:stakes','house',396500000);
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
