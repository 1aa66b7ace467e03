PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1262638170;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE adjustments (
    assignment TEXT NOT NULL,
    student    TEXT NOT NULL,
    problem    TEXT NOT NULL,
    score      REAL,
    comment    TEXT NOT NULL,
    changed    INTEGER NOT NULL,
    PRIMARY KEY (assignment, student, problem)
) STRICT;
INSERT INTO "adjustments" VALUES('lab','bob','sum',85.0,'No names for the variables',1798212384789);
CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    student    TEXT NOT NULL,
    due        INTEGER NOT NULL,
    PRIMARY KEY (assignment, student)
) STRICT;
INSERT INTO "extensions" VALUES('lab','ann',4076049600000);
CREATE TABLE programs (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    program    TEXT NOT NULL
) STRICT;
INSERT INTO "programs" VALUES(1,'{"name":"sum.c","files":[{"path":"sum.c","text":"#include <stdio.h>\n\nint main(void) {\n    int n;\n    long long a[100], sum = 0;\n    scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%lld\", &a[i]);\n    // Add them all up.\n    for (int i = 0; i < n - 1; i++) sum += a[i];\n    printf(\"%lld\\n\", sum);\n    return 0;\n}\n"}],"language":null,"entry":null}');
INSERT INTO "programs" VALUES(2,'{"name":"sum.c","files":[{"path":"sum.c","text":"#include <stdio.h>\n\nint main(void) {\n    int n;\n    long long a[100], sum = 0;\n    scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%lld\", &a[i]);\n    // Add them all up.\n    for (int i = 0; i < n; i++) sum += a[i];\n    printf(\"%lld\\n\", sum);\n    return 0;\n}\n"}],"language":null,"entry":null}');
INSERT INTO "programs" VALUES(3,'{"name":"sum.c","files":[{"path":"sum.c","text":"#include <stdio.h>\n\nint main(void) {\n    int n;\n    long long a[100], sum = 0;\n    scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%lld\", &a[i]);\n    // Add them all up.\n    for (int i = 0; i < n; i++) sum += a[i];\n    printf(\"%lld\\n\", sum);\n    return 0;\n}\n"}],"language":null,"entry":null}');
CREATE TABLE rejudgings (
    assignment TEXT PRIMARY KEY,
    all_up_to  INTEGER NOT NULL
) STRICT;
CREATE TABLE results (
    submission    INTEGER NOT NULL REFERENCES submissions,
    proposed      INTEGER NOT NULL CHECK (proposed IN (0, 1)),
    version       TEXT NOT NULL REFERENCES versions,
    verdict       TEXT NOT NULL,
    problem_score REAL,
    cases_score   REAL,
    worker        TEXT NOT NULL,
    judged        INTEGER NOT NULL,
    explaining    INTEGER NOT NULL CHECK (explaining IN (0, 1)),
    mistake       TEXT,
    findings      TEXT NOT NULL,
    result        TEXT NOT NULL,
    PRIMARY KEY (submission, proposed)
) STRICT;
INSERT INTO "results" VALUES(1,0,'57132105f662fa92982f08a14e1aaaa52df14a330169d6d29a3b387228268104','WA',0.0,50.0,'one',1798212380131,0,'The answer is wrong','[{"kind":"wrong-answer","place":null,"message":"Line 1 of the output is wrong: expected `1`, got `0`.","observed":[],"guesses":["No simpler input was found to fail. Work this one through by hand, and compare each step with what the program does."],"example":{"caption":"A small input, shrunk from sample/1","case":"sample/1","not_shrunk":null,"input":"1\n1\n","expected":"1\n","actual":"0\n","transcript":null,"inferred":false},"secret":false,"standing":"symptom","outward":null,"change":null,"mend":null,"mistake":null}]','{"candidate":"sum.c","verdict":"WA","score":0,"message":"sample/1: line 1: expected `6`, got `3`","language":"c","compiler":"gcc (Debian 12.2.0-14+deb12u1) 12.2.0","source_digest":"97b3097aa77eb8374baffb15451b32f88be8393bd81885cdb70d512d3572daff","limits":{"time":"2 s","memory":"257 MiB","output":"64 MiB"},"cases":[{"name":"sample/1","verdict":"WA","cpu_ms":0.6,"wall_ms":0.9,"memory_kib":1564,"message":"line 1: expected `6`, got `3`","evidence":{"input":"3\n1 2 3","difference":{"message":"line 1: expected `6`, got `3`","expected":{"first_line":1,"lines":["6"],"marked_line":1},"actual":{"first_line":1,"lines":["3"],"marked_line":1}},"place":null,"stderr":null,"transcript":null,"output":"3\n","output_bytes":2}},{"name":"secret/canary-case","verdict":"WA","cpu_ms":0.8,"wall_ms":19.7,"memory_kib":1564,"message":"line 1: expected `73915537`, got `73915528`","evidence":{"input":"2\n73915528 9","difference":{"message":"line 1: expected `73915537`, got `73915528`","expected":{"first_line":1,"lines":["73915537"],"marked_line":1},"actual":{"first_line":1,"lines":["73915528"],"marked_line":1}},"place":null,"stderr":null,"transcript":null,"output":"73915528\n","output_bytes":9}},{"name":"secret/zero-last","verdict":"AC","cpu_ms":0.7,"wall_ms":0.9,"memory_kib":1564,"message":""},{"name":"secret/zero","verdict":"AC","cpu_ms":0.7,"wall_ms":1.1,"memory_kib":1564,"message":""}]}');
INSERT INTO "results" VALUES(2,0,'57132105f662fa92982f08a14e1aaaa52df14a330169d6d29a3b387228268104','AC',100.0,100.0,'one',1798212384563,0,NULL,'[]','{"candidate":"sum.c","verdict":"AC","score":100,"message":"4 cases passed","language":"c","compiler":"gcc (Debian 12.2.0-14+deb12u1) 12.2.0","source_digest":"5a8b6269bd24184a36b15db64f17098dedc2b309df5f80d142054185e205c6f7","limits":{"time":"2 s","memory":"257 MiB","output":"64 MiB"},"cases":[{"name":"sample/1","verdict":"AC","cpu_ms":0.6,"wall_ms":0.9,"memory_kib":1564,"message":""},{"name":"secret/canary-case","verdict":"AC","cpu_ms":0.6,"wall_ms":0.9,"memory_kib":1564,"message":""},{"name":"secret/zero-last","verdict":"AC","cpu_ms":0.6,"wall_ms":0.8,"memory_kib":1564,"message":""},{"name":"secret/zero","verdict":"AC","cpu_ms":0.6,"wall_ms":0.7,"memory_kib":1564,"message":""}]}');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
INSERT INTO "settings" VALUES('public_url','http://127.0.0.1:8080');
CREATE TABLE submissions (
    number          INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    person          TEXT NOT NULL,
    assignment      TEXT NOT NULL,
    problem         TEXT NOT NULL,
    arrived         INTEGER NOT NULL,
    language        TEXT NOT NULL,
    idempotency_key TEXT,
    UNIQUE (person, idempotency_key)
) STRICT;
INSERT INTO "submissions" VALUES(1,'eb79b9fe01e48da39a40','student:ann','lab','sum',1798212378948,'c',NULL);
INSERT INTO "submissions" VALUES(2,'3fbfa2a067eb7072bf50','student:bob','lab','sum',1798212384357,'c',NULL);
INSERT INTO "submissions" VALUES(3,'3ed45609f60f22661d90','student:cy','lab','sum',1798212385432,'c',NULL);
CREATE TABLE tokens (
    digest  TEXT PRIMARY KEY,
    person  TEXT NOT NULL,
    kind    TEXT NOT NULL CHECK (kind IN ('link', 'session')),
    created INTEGER NOT NULL
) STRICT;
INSERT INTO "tokens" VALUES('7ac30b648b23d9e8afaeed19ebf81dd38e547f259376694664238a4cc4bfed37','teacher:teacher','link',1798212378871);
INSERT INTO "tokens" VALUES('b1bb6bf007662533f9288f7441ff8971d56464b04751afb49d54f3acaee7823b','student:ann','link',1798212378871);
INSERT INTO "tokens" VALUES('820c156865c3718e349931866ada1b9324ac4d238ee88139e634725e7c764c7d','student:bob','link',1798212378871);
INSERT INTO "tokens" VALUES('000d4b86028cf73eaf02203e652da41c1ffe25127ce92402dd6ee6a9da91d8a7','student:cy','link',1798212378871);
CREATE TABLE versions (
    digest TEXT PRIMARY KEY,
    cases  TEXT NOT NULL
) STRICT;
INSERT INTO "versions" VALUES('57132105f662fa92982f08a14e1aaaa52df14a330169d6d29a3b387228268104','[{"name":"sample/1","sample":true},{"name":"secret/canary-case","sample":false},{"name":"secret/zero-last","sample":false},{"name":"secret/zero","sample":false}]');
CREATE INDEX tokens_by_person ON tokens (person, kind, created);
CREATE INDEX submissions_by_person ON submissions (person, assignment);
CREATE INDEX submissions_by_assignment ON submissions (assignment);
CREATE INDEX results_to_explain ON results (submission) WHERE explaining;
COMMIT;
