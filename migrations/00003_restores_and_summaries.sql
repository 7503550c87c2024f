-- +goose Up

-- The unbroken run of the database in which the usable approvals and the grants were given.
ALTER TABLE head ADD COLUMN incarnation TEXT;

-- A hash of the call without its caption, by which a rejection is found.
ALTER TABLE approvals ADD COLUMN gist TEXT;
CREATE INDEX approvals_by_gist ON approvals (gist);
CREATE INDEX approvals_by_requester ON approvals (requester, status, expires_at);

-- What lists show of a long request. In SQLite, a column of approvals could be reached only through the whole request.
CREATE TABLE approval_summaries (
    id         TEXT   NOT NULL PRIMARY KEY,
    summary    TEXT   NOT NULL,
    expires_at BIGINT NOT NULL
);
