-- +goose Up

-- Audit records are stored many to a row: a row for each would cost more than
-- the decision that it records. The id is the time of the newest record, shifted
-- left by 20 random bits, so that the primary key is also the order in time.
CREATE TABLE audit_batches (
    id            BIGINT NOT NULL PRIMARY KEY,
    first_at      BIGINT NOT NULL,
    chain         TEXT   NOT NULL,
    seq           BIGINT NOT NULL,
    -- The stretch of a journal file that it came from, which makes delivery exactly once.
    segment       TEXT,
    segment_end   BIGINT,
    previous      BYTEA  NOT NULL,
    digest        BYTEA  NOT NULL,
    -- Null in the newest batch of a chain that retention has removed.
    data          BYTEA,
    UNIQUE (chain, seq),
    UNIQUE (segment, segment_end)
);

-- The batches that hold a value, such as one thread. A key is a hash of field and value.
CREATE TABLE audit_keys (
    key   BIGINT NOT NULL,
    batch BIGINT NOT NULL,
    PRIMARY KEY (key, batch)
);

-- The end of each chain. Writers of one chain queue on its row.
CREATE TABLE audit_chains (
    chain TEXT   NOT NULL PRIMARY KEY,
    seq   BIGINT NOT NULL,
    hash  BYTEA  NOT NULL
);

CREATE TABLE approvals (
    id          TEXT   NOT NULL PRIMARY KEY,
    thread      TEXT   NOT NULL,
    requester   TEXT   NOT NULL,
    binding     TEXT   NOT NULL,
    status      TEXT   NOT NULL,
    expires_at  BIGINT NOT NULL,
    -- What was asked, which never changes, and what has become of it.
    request     TEXT   NOT NULL,
    outcome     TEXT   NOT NULL,
    -- When the webhook is to be tried next; null once it is done.
    announce_at BIGINT,
    attempts    BIGINT NOT NULL
);
CREATE INDEX approvals_by_binding ON approvals (binding);
CREATE INDEX approvals_by_status ON approvals (status, expires_at);
CREATE INDEX approvals_by_expiry ON approvals (expires_at);
CREATE INDEX approvals_to_announce ON approvals (announce_at) WHERE announce_at IS NOT NULL;
