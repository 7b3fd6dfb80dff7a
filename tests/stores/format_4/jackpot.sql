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
INSERT INTO "chain" VALUES(1,NULL,'f421b91b7bf3f445fdc9bc1c4a463c8f','2026-12-31T09:32:18+00:00');
INSERT INTO "chain" VALUES(2,NULL,'e2880378ecaf39561db10ea6e1788c5b','2026-12-31T09:32:18+00:00');
INSERT INTO "chain" VALUES(3,NULL,'35d62e67cba414cc4c8c2eb3f0906bbf','2026-12-31T09:32:18+00:00');
INSERT INTO "chain" VALUES(4,'70ef39a481e764c46ed61cf9c8f1c6acb370f43aa228ed04273f90d388e9c630','36cd9ac1f89e74dd4a812fe7a53fd8cc','2030-01-01T00:00:00+00:00');
INSERT INTO "chain" VALUES(5,'ab814997c8b5ef05d1513804627c5a8e90de2239bac58c07c5c56049ab58072a','4b3015f6b918356035ac904c13fb7297','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(6,'071f9051a21c923cac762bb894f7f69c56b52b5c7c3dcf8599677df04c3b8a5a','311ecfbb0aa3dbfab2cc78e46494645f','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(7,'82963ba9f6727134820ce2ae3662ef5df51cd9d1c6bfe39bae8c8bf1d38698f1','fc9bd21f52f31933e529a1181687a47e','2030-01-01T00:00:01+00:00');
INSERT INTO "chain" VALUES(8,'f5c4e24ac4cccfb07195a0fd2bd9f305d3992a3490a37539e6c74adeb793d326','2a199543626976fa7c8be21afd14e58e','2030-01-01T00:00:01+00:00');
CREATE TABLE head (body TEXT NOT NULL, history TEXT, checksum TEXT);
INSERT INTO "head" VALUES('{"ledger":"801962900b794164984dc9fed9c871f9","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":8,"generation":1,"balances":{"house:seeds":-10649992500000,"meter:mega":5000050000000,"meter:major":500050000000,"meter:minor":150030000000,"players:stakes":-1000000000,"reserve:mega":7500000,"reserve:major":7500000,"reserve:minor":6500000,"house":791000000,"claimed":0,"players:winnings":5000050000000},"winners":[{"hit":5,"table":"Demo","award":"mega","amount":5000050,"at":"2030-01-01T00:00:01Z"}],"exported":null,"closed":{},"proposals":[],"lone_rules":"4622bd7dcb43ca553fe37d8f48c7959ed5fd59079e6ad90a443200774cde9256","display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]}','{"epoch":"801962900b794164984dc9fed9c871f9","hash":"2a199543626976fa7c8be21afd14e58e","position":8,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":1,"pools_changed_at":null,"lost_changes_of_pools":[]}','263a7f190b8974cccaa3584c4b5cec99');
CREATE TABLE hits (id BIGINT PRIMARY KEY, about TEXT NOT NULL, award TEXT NOT NULL, body TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, posting BIGINT, hash TEXT);
INSERT INTO "hits" VALUES(5,'416bb3807ecc4fc8a9a9-1/1','mega','{"id":5,"uid":"ab814997c8b5ef05","posting":5,"about":"416bb3807ecc4fc8a9a9-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"cf628283387340f6a0c7e9234ac4d19e","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":5000050,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":false,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{},"place":21474836480,"event":3,"kept":5000050,"recovered":0,"forgone":0,"on_slips":0,"found_on_slips":0}',0,5,'312880d7b39d18d0a26c4b458b8532fe');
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
INSERT INTO "members" VALUES('Demo','{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":55},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"f5c4e24ac4cccfb07195a0fd2bd9f305d3992a3490a37539e6c74adeb793d326"},"resend":null}','d7cd0f5b1a628a42bf1e5e8d61002d90');
CREATE TABLE movements (
        minute TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL,
        PRIMARY KEY (minute, source, target)
    );
INSERT INTO "movements" VALUES('2026-12-31T09:32','house:seeds','meter:major',500000000000);
INSERT INTO "movements" VALUES('2026-12-31T09:32','house:seeds','meter:mega',5000000000000);
INSERT INTO "movements" VALUES('2026-12-31T09:32','house:seeds','meter:minor',150000000000);
CREATE TABLE movements_through (posting BIGINT NOT NULL);
INSERT INTO "movements_through" VALUES(1);
CREATE TABLE pool_events (
        id BIGINT PRIMARY KEY,
        place BIGINT NOT NULL,
        is_a_change INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash TEXT NOT NULL
    );
INSERT INTO "pool_events" VALUES(0,0,1,'{"id":0,"place":0,"at":"2026-12-31T09:32:18.329484Z","event":{"transfers":[],"kind":"movement"},"after":{"pools":{},"balances":{},"closed":{}}}','f8a063822fa36308a750fb31a0b5fbb7');
INSERT INTO "pool_events" VALUES(2,1798709538,1,'{"id":2,"place":1798709538,"at":"2026-12-31T09:32:18.329484Z","event":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"successors":{},"kind":"pools"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"closed":{}}}','20083b5ac5d557e9bd7b77094d2b3d86');
INSERT INTO "pool_events" VALUES(3,21474836480,0,'{"id":3,"place":21474836480,"at":"2026-12-31T09:32:19.229127Z","event":{"pool":"mega","parts":{"5":{"pool":"mega","shares":[1000000],"turn":0}},"kind":"awards"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500025000000,"meter:minor":150015000000,"reserve:major":3750000,"reserve:minor":3250000},"closed":{}}}','35be244f8ff9dbe56fa1cb978e2b0e6f');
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
INSERT INTO "postings" VALUES(1,'2026-12-31T09:32:18+00:00','opening',NULL,NULL,'record','The pools were seeded.',NULL,'{"head":{"ledger":"801962900b794164984dc9fed9c871f9","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":null},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":1,"generation":0,"balances":{"house:seeds":-5650000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":null,"display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"801962900b794164984dc9fed9c871f9","hash":null,"position":0,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[],"hits":[],"pool_events":[{"id":0,"place":0,"at":"2026-12-31T09:32:18.329484Z","event":{"transfers":[],"kind":"movement"},"after":{"pools":{},"balances":{},"closed":{}}},{"id":2,"place":1798709538,"at":"2026-12-31T09:32:18.329484Z","event":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"successors":{},"kind":"pools"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"closed":{}}}],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(2,'2026-12-31T09:32:18+00:00','state',NULL,NULL,'state','',NULL,'{"head":{"ledger":"801962900b794164984dc9fed9c871f9","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":2,"generation":0,"balances":{"house:seeds":-5650000000000,"meter:mega":5000000000000,"meter:major":500000000000,"meter:minor":150000000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":"4622bd7dcb43ca553fe37d8f48c7959ed5fd59079e6ad90a443200774cde9256","display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"801962900b794164984dc9fed9c871f9","hash":"f421b91b7bf3f445fdc9bc1c4a463c8f","position":0,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":0,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[],"hits":[],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(3,'2026-12-31T09:32:18+00:00','state',NULL,NULL,'state','',NULL,'{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":0},"newest":{},"resend":null}],"hits":[],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(4,'2026-12-31T09:32:19+00:00','wager','cf628283387340f6a0c7e9234ac4d19e',19,'416bb3807ecc4fc8a9a9-1/1','{"origin":"cc85e4f32de042afb7e86c384f0542dd","epoch":"cf628283387340f6a0c7e9234ac4d19e","id":19,"follows":0,"at":"2030-01-01T00:00:00.500000Z","change":{"kind":"wager","round":1,"seat":1,"amount":500,"round_id":"416bb3807ecc4fc8a9a9-1","version":1}}','{"id":19,"position":4}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":19},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"70ef39a481e764c46ed61cf9c8f1c6acb370f43aa228ed04273f90d388e9c630"},"resend":null}],"hits":[],"pool_events":[],"stakes":500,"stakes_at":17179869184}');
INSERT INTO "postings" VALUES(5,'2026-12-31T09:32:19+00:00','claim','cf628283387340f6a0c7e9234ac4d19e',NULL,'416bb3807ecc4fc8a9a9-1/1','{"origin":"cc85e4f32de042afb7e86c384f0542dd","epoch":"cf628283387340f6a0c7e9234ac4d19e","id":35,"follows":19,"at":"2030-01-01T00:00:01Z","change":{"kind":"claim","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"second_signature_above":10000000,"round_id":"416bb3807ecc4fc8a9a9-1","version":1,"part":{"pool":"mega"}},"previous":"70ef39a481e764c46ed61cf9c8f1c6acb370f43aa228ed04273f90d388e9c630"}','{"id":35,"amount":5000050,"position":5,"hit":5,"handed_over":5000050}','{"head":{"ledger":"801962900b794164984dc9fed9c871f9","terms":{"mode":"test","currency":"USD","stake":500,"awards":{"community_royal":"3000:1","straight_flush":"250:1","four_of_a_kind":"50:1","full_house":"10:1"},"own_rows":null},"currency":{"code":"USD","locale":"en_US","decimals":2},"tax":{"amount":200000,"multiple":300},"opening":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"version":5,"generation":1,"balances":{"house:seeds":-10649992500000,"meter:mega":5000000000000,"meter:major":500025000000,"meter:minor":150015000000,"players:stakes":-500000000,"reserve:mega":0,"reserve:major":3750000,"reserve:minor":3250000,"house":395500000,"claimed":5000050000000},"winners":[],"exported":null,"closed":{},"proposals":[],"lone_rules":"4622bd7dcb43ca553fe37d8f48c7959ed5fd59079e6ad90a443200774cde9256","display":{"language":"en","names":{}},"two_to_lower":true,"rule_sets":[],"terms_in_the_file":null,"invitations":[]},"history":{"epoch":"801962900b794164984dc9fed9c871f9","hash":"36cd9ac1f89e74dd4a812fe7a53fd8cc","position":5,"earlier_epochs":[],"suspension":null,"restored_at":null,"pool_hits":1,"pools_changed_at":null,"lost_changes_of_pools":[]},"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":35},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"ab814997c8b5ef05d1513804627c5a8e90de2239bac58c07c5c56049ab58072a"},"resend":null}],"hits":[{"id":5,"uid":"ab814997c8b5ef05","posting":5,"about":"416bb3807ecc4fc8a9a9-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"cf628283387340f6a0c7e9234ac4d19e","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":0,"signers":[],"rejected":false,"remarks":[],"awaits_its_table":true,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{},"place":21474836480,"event":3,"kept":0,"recovered":0,"forgone":0,"on_slips":0,"found_on_slips":0}],"pool_events":[{"id":3,"place":21474836480,"at":"2026-12-31T09:32:19.229127Z","event":{"pool":"mega","parts":{"5":{"pool":"mega","shares":[1000000],"turn":0}},"kind":"awards"},"after":{"pools":{"mega":{"seed":5000000,"contribution":"10%","reserve":"1.5%","cap":null},"major":{"seed":500000,"contribution":"5%","reserve":"0.75%","cap":null},"minor":{"seed":150000,"contribution":"3%","reserve":"0.65%","cap":null}},"balances":{"meter:mega":5000000000000,"meter:major":500025000000,"meter:minor":150015000000,"reserve:major":3750000,"reserve:minor":3250000},"closed":{}}}],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(6,'2026-12-31T09:32:19+00:00','verification','cf628283387340f6a0c7e9234ac4d19e',NULL,'416bb3807ecc4fc8a9a9-1/1','{"origin":"cc85e4f32de042afb7e86c384f0542dd","epoch":"cf628283387340f6a0c7e9234ac4d19e","id":43,"follows":35,"at":"2030-01-01T00:00:01Z","change":{"kind":"verification","round":1,"seat":1,"amount":5000050,"award":"mega","dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"round_id":"416bb3807ecc4fc8a9a9-1","version":1},"previous":"ab814997c8b5ef05d1513804627c5a8e90de2239bac58c07c5c56049ab58072a"}','{"id":43,"amount":5000050,"position":6,"hit":5,"handed_over":5000050}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":43},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"071f9051a21c923cac762bb894f7f69c56b52b5c7c3dcf8599677df04c3b8a5a"},"resend":null}],"hits":[{"id":5,"uid":"ab814997c8b5ef05","posting":5,"about":"416bb3807ecc4fc8a9a9-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"cf628283387340f6a0c7e9234ac4d19e","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":0,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":true,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{},"place":21474836480,"event":3,"kept":5000050,"recovered":0,"forgone":0,"on_slips":0,"found_on_slips":0}],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(7,'2026-12-31T09:32:19+00:00','payment','cf628283387340f6a0c7e9234ac4d19e',NULL,'416bb3807ecc4fc8a9a9-1/1','{"origin":"cc85e4f32de042afb7e86c384f0542dd","epoch":"cf628283387340f6a0c7e9234ac4d19e","id":49,"follows":43,"at":"2030-01-01T00:00:01.250000Z","change":{"kind":"payment","round":1,"seat":1,"amount":5000050,"award":"mega","stake":500,"round_id":"416bb3807ecc4fc8a9a9-1","version":1,"handed_over":5000050,"part":{"pool":"mega"}},"previous":"071f9051a21c923cac762bb894f7f69c56b52b5c7c3dcf8599677df04c3b8a5a"}','{"id":49,"amount":5000050,"position":7,"hit":5,"handed_over":5000050}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":49},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"82963ba9f6727134820ce2ae3662ef5df51cd9d1c6bfe39bae8c8bf1d38698f1"},"resend":null}],"hits":[{"id":5,"uid":"ab814997c8b5ef05","posting":5,"about":"416bb3807ecc4fc8a9a9-1/1","table":"Demo","at":"2030-01-01T00:00:01Z","round":1,"seat":1,"award":"mega","cards":"As Ks | Qs Js Ts 2h 2d","stake":500,"dealer":{"id":"11","name":"Demo dealer","role":"dealer"},"epoch":"cf628283387340f6a0c7e9234ac4d19e","second_signature_above":10000000,"amount":5000050,"house_funded":0,"paid":5000050,"signers":[{"id":"21","name":"Demo supervisor","role":"supervisor"}],"rejected":false,"remarks":[],"awaits_its_table":false,"returned_stake":0,"needs_confirming":false,"envy":0,"part":{"pool":"mega","shares":[1000000],"turn":0},"priced_on":5000050,"top_up":{},"place":21474836480,"event":3,"kept":5000050,"recovered":0,"forgone":0,"on_slips":0,"found_on_slips":0}],"pool_events":[],"stakes":0,"stakes_at":null}');
INSERT INTO "postings" VALUES(8,'2026-12-31T09:32:19+00:00','wager','cf628283387340f6a0c7e9234ac4d19e',NULL,'416bb3807ecc4fc8a9a9-2/2','{"origin":"cc85e4f32de042afb7e86c384f0542dd","epoch":"cf628283387340f6a0c7e9234ac4d19e","id":55,"follows":49,"at":"2030-01-01T00:00:01.500000Z","change":{"kind":"wager","round":2,"seat":2,"amount":500,"round_id":"416bb3807ecc4fc8a9a9-2","version":1},"previous":"82963ba9f6727134820ce2ae3662ef5df51cd9d1c6bfe39bae8c8bf1d38698f1"}','{"id":55,"position":8}','{"head":null,"history":null,"members":[{"id":"Demo","key_hash":null,"epoch":"cf628283387340f6a0c7e9234ac4d19e","reconciled":true,"applied":{"cf628283387340f6a0c7e9234ac4d19e":55},"newest":{"cf628283387340f6a0c7e9234ac4d19e":"f5c4e24ac4cccfb07195a0fd2bd9f305d3992a3490a37539e6c74adeb793d326"},"resend":null}],"hits":[],"pool_events":[],"stakes":500,"stakes_at":34359738368}');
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
INSERT INTO "stakes" VALUES(17179869184,500);
INSERT INTO "stakes" VALUES(34359738368,500);
CREATE TABLE transfers (
        posting BIGINT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        micros BIGINT NOT NULL CHECK (micros > 0)
    );
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:mega',5000000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:major',500000000000);
INSERT INTO "transfers" VALUES(1,'house:seeds','meter:minor',150000000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(4,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(4,'players:stakes','reserve:minor',3250000);
INSERT INTO "transfers" VALUES(4,'players:stakes','house',395500000);
INSERT INTO "transfers" VALUES(5,'meter:mega','claimed',5000050000000);
INSERT INTO "transfers" VALUES(5,'reserve:mega','meter:mega',7500000);
INSERT INTO "transfers" VALUES(5,'house:seeds','meter:mega',4999992500000);
INSERT INTO "transfers" VALUES(7,'claimed','players:winnings',5000050000000);
INSERT INTO "transfers" VALUES(8,'players:stakes','meter:mega',50000000);
INSERT INTO "transfers" VALUES(8,'players:stakes','reserve:mega',7500000);
INSERT INTO "transfers" VALUES(8,'players:stakes','meter:major',25000000);
INSERT INTO "transfers" VALUES(8,'players:stakes','reserve:major',3750000);
INSERT INTO "transfers" VALUES(8,'players:stakes','meter:minor',15000000);
INSERT INTO "transfers" VALUES(8,'players:stakes','reserve:minor',3250000);
INSERT INTO "transfers" VALUES(8,'players:stakes','house',395500000);
CREATE TABLE unsummed_hits (hit BIGINT PRIMARY KEY);
INSERT INTO "unsummed_hits" VALUES(5);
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
