-- Times are milliseconds since 1970, in UTC. A person is `ROLE:ID`.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE tokens (
    digest  TEXT PRIMARY KEY,
    person  TEXT NOT NULL,
    kind    TEXT NOT NULL CHECK (kind IN ('link', 'session')),
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_person ON tokens (person, kind, created);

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
CREATE INDEX submissions_by_person ON submissions (person, assignment);
CREATE INDEX submissions_by_assignment ON submissions (assignment);

-- Apart from `submissions`, so that listing those reads no programs.
CREATE TABLE programs (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    program    TEXT NOT NULL
) STRICT;

-- Each version of a problem that something was judged on, with the names of its cases.
CREATE TABLE versions (
    digest TEXT PRIMARY KEY,
    cases  TEXT NOT NULL
) STRICT;

-- A rejudging's results are `proposed` until the teacher applies them. There is a score for each
-- value of `score_by`, and none after a judge error.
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
CREATE INDEX results_to_explain ON results (submission) WHERE explaining;

-- A rejudging takes the outdated results, and all those of submissions numbered `all_up_to` or less.
CREATE TABLE rejudgings (
    assignment TEXT PRIMARY KEY,
    all_up_to  INTEGER NOT NULL
) STRICT;

-- An empty `problem` stands for the whole mark.
CREATE TABLE adjustments (
    assignment TEXT NOT NULL,
    student    TEXT NOT NULL,
    problem    TEXT NOT NULL,
    score      REAL,
    comment    TEXT NOT NULL,
    changed    INTEGER NOT NULL,
    PRIMARY KEY (assignment, student, problem)
) STRICT;

CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    student    TEXT NOT NULL,
    due        INTEGER NOT NULL,
    PRIMARY KEY (assignment, student)
) STRICT;
