-- Format 3. docs/project-file.md describes it.
CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

CREATE TABLE steps (
    step INTEGER PRIMARY KEY,
    token TEXT NOT NULL,
    summary TEXT NOT NULL
);

CREATE TABLE log (
    line INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,
    token TEXT,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    summary TEXT NOT NULL,
    detail TEXT NOT NULL
);

CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    source TEXT,
    cells TEXT NOT NULL,
    checksum INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX records_by_id ON records (id);

CREATE TABLE revisions (
    position INTEGER NOT NULL,
    step INTEGER NOT NULL,
    id TEXT NOT NULL,
    source TEXT,
    cells TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (position, step)
);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    step INTEGER NOT NULL,
    withdrawn INTEGER,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE parts (
    name TEXT NOT NULL,
    step INTEGER NOT NULL,
    digest TEXT,
    PRIMARY KEY (name, step)
) WITHOUT ROWID;

CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    options TEXT NOT NULL,
    who TEXT NOT NULL,
    state TEXT NOT NULL,
    stage TEXT NOT NULL,
    done REAL NOT NULL,
    started REAL NOT NULL,
    updated REAL NOT NULL,
    pid INTEGER,
    born REAL,
    error TEXT
);
