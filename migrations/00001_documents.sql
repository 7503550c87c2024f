-- +goose Up

-- Times are milliseconds since 1970. Bodies are JSON.

-- The present version of every document.
CREATE TABLE documents (
    kind       TEXT   NOT NULL,
    name       TEXT   NOT NULL,
    body       TEXT   NOT NULL,
    revision   BIGINT NOT NULL,
    stamp      TEXT   NOT NULL,
    expires_at BIGINT,
    PRIMARY KEY (kind, name)
);
CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;

-- Every change, in commit order. A null body is a deletion.
CREATE TABLE revisions (
    revision   BIGINT NOT NULL PRIMARY KEY,
    stamp      TEXT   NOT NULL,
    author     TEXT   NOT NULL,
    created_at BIGINT NOT NULL,
    kind       TEXT   NOT NULL,
    name       TEXT   NOT NULL,
    body       TEXT,
    expires_at BIGINT
);
CREATE INDEX revisions_by_document ON revisions (kind, name, revision);

-- One row: the latest revision. Writers queue on it and replicas poll it. The
-- count tells a half-restored database from one that holds no policy. The
-- origin, the first revision's stamp, tells a backup from a new, empty database.
CREATE TABLE head (
    id        INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    revision  BIGINT  NOT NULL,
    stamp     TEXT    NOT NULL,
    documents BIGINT  NOT NULL,
    origin    TEXT    NOT NULL
);
INSERT INTO head (id, revision, stamp, documents, origin) VALUES (1, 0, '', 0, '');
