PRAGMA application_id = 1431586899;
PRAGMA user_version = 3;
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
INSERT INTO "changes" VALUES(1,'2026-12-31T09:32:18+00:00','staff','Demo dealer (11) was added, with the role dealer.','root','610ad1f860cc651941e6b2f82c3875bf','9be77b7a4bb9eb4b75da3aa986f8a922');
INSERT INTO "changes" VALUES(2,'2026-12-31T09:32:18+00:00','staff','Demo relief (12) was added, with the role dealer.','root','af3828f74faa4abf5063427e1cc8c6c8','fac4a3f15b2d5242c38bf7e5f5ce6941');
INSERT INTO "changes" VALUES(3,'2026-12-31T09:32:18+00:00','staff','Demo supervisor (21) was added, with the role supervisor.','root','3934845dbb8703348ecc44d51e87569b','077df7c8fad1603c7a166437f5e0ddcc');
INSERT INTO "changes" VALUES(4,'2026-12-31T09:32:18+00:00','staff','Demo pit boss (22) was added, with the role supervisor.','root','3e85683b8cfd71f4171454d47a0eff2a','afc11b5b55d9b1728ea4608f4ca188ad');
INSERT INTO "changes" VALUES(5,'2026-12-31T09:32:19+00:00','staff','Demo technician (31) was added, with the role technician.','root','67f4a09a6febbbcf353b834bdbda349b','a784db85f1fd26e1548fec9b26db61a1');
INSERT INTO "changes" VALUES(6,'2026-12-31T09:32:19+00:00','staff','Demo auditor (41) was added, with the role auditor.','root','7b8a337d77f205b78f5835560d543a05','9dbf3ecee19b821c3ec30598a516cf4d');
CREATE TABLE feed_keys (name TEXT PRIMARY KEY, key_hash TEXT NOT NULL);
CREATE TABLE proposals (name TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT NOT NULL REFERENCES staff);
CREATE TABLE staff (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL,
        pin_hash TEXT NOT NULL,
        active INTEGER NOT NULL DEFAULT 1,
        works_once INTEGER NOT NULL DEFAULT 0);
INSERT INTO "staff" VALUES('11','Demo dealer','dealer','$argon2id$v=19$m=19456,t=2,p=1$EORCw5TH6Klp5gJp92BlwA$JO7Q92OzOonMF7HZiB4XKHsbFnM9AveCu3bVN+bv47A',1,0);
INSERT INTO "staff" VALUES('12','Demo relief','dealer','$argon2id$v=19$m=19456,t=2,p=1$yYAoqVv5qDVAB65FZG7zmg$W/9T9T7oRbodQMSfii/TS7wZqoQ7USmlOVwHonysRyc',1,0);
INSERT INTO "staff" VALUES('21','Demo supervisor','supervisor','$argon2id$v=19$m=19456,t=2,p=1$FUCT87+l7u60T6aqPHyjGw$FJ5CeIGbM3Dp9WRTyjsb0t2gEHiRCJWCNL/RCNGLtP8',1,0);
INSERT INTO "staff" VALUES('22','Demo pit boss','supervisor','$argon2id$v=19$m=19456,t=2,p=1$0Jsfn5+Y1qX3351K3zWhwg$qc0dbLN3E+7tpO3RIQt5/lHglEK7nXiYJ2sjwclyDPk',1,0);
INSERT INTO "staff" VALUES('31','Demo technician','technician','$argon2id$v=19$m=19456,t=2,p=1$ftHu/XtzTi6GuGoI6AeeOQ$M4QL4HarQlnMC/37O1XCoSkIIGiG4Yc5quFhaRmGb9U',1,0);
INSERT INTO "staff" VALUES('41','Demo auditor','auditor','$argon2id$v=19$m=19456,t=2,p=1$vuKxRKktiOeKWMxXwq9iLA$6IE//8lLD97+k1R+msPbv/MHa8/YLPm+ln482kJVwk0',1,0);
CREATE TABLE wrong_pins (
        staff_id TEXT NOT NULL,
        place TEXT NOT NULL,
        count INTEGER NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (staff_id, place)
    );
CREATE TRIGGER changes_no_update BEFORE update ON changes BEGIN SELECT RAISE(ABORT, 'changes is append-only'); END;
CREATE TRIGGER changes_no_delete BEFORE delete ON changes BEGIN SELECT RAISE(ABORT, 'changes is append-only'); END;
COMMIT;
