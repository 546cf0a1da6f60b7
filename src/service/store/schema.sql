-- Times are milliseconds since 1970.
CREATE TABLE submissions (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    problem TEXT NOT NULL,
    filename TEXT NOT NULL,
    language TEXT NOT NULL,
    created INTEGER NOT NULL,
    -- The latest job's: 1 at first, and one more for each rejudging.
    round INTEGER NOT NULL DEFAULT 1,
    idempotency_key TEXT UNIQUE
) STRICT;
CREATE INDEX submissions_by_problem ON submissions (problem);

-- Sources have a table of their own, so that listing and rejudging do not read or rewrite them.
CREATE TABLE sources (
    number INTEGER PRIMARY KEY REFERENCES submissions,
    files TEXT NOT NULL
) STRICT;

-- The submissions whose latest round has no result yet.
CREATE TABLE queue (
    number INTEGER PRIMARY KEY REFERENCES submissions,
    is_rejudging INTEGER NOT NULL,
    joined INTEGER NOT NULL,
    -- How often the server began to grade it, or had to send it to the broker again.
    attempts INTEGER NOT NULL DEFAULT 0,
    is_sent INTEGER NOT NULL DEFAULT 0,
    worker TEXT,
    running_until INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX queue_in_order ON queue (is_sent, is_rejudging);

CREATE TABLE results (
    number INTEGER NOT NULL REFERENCES submissions,
    round INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    worker TEXT NOT NULL,
    toolchain TEXT,
    verdict TEXT NOT NULL,
    score REAL,
    result TEXT NOT NULL,
    PRIMARY KEY (number, round)
) STRICT;
