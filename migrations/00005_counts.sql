-- +goose Up

-- One count of the calls that a rule's `after` is about, such as the restarts by one agent.
CREATE TABLE counts (
    per        TEXT   NOT NULL,
    subject    TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    -- Who made the row, which bounds how many one caller can make.
    owner      TEXT   NOT NULL,
    pattern    BYTEA  NOT NULL,
    window_ms  BIGINT NOT NULL,
    max_calls  BIGINT NOT NULL,
    -- When the last of the calls leaves the window, and when each of them does.
    expires_at BIGINT NOT NULL,
    expiries   BYTEA  NOT NULL,
    PRIMARY KEY (per, subject, id)
);
CREATE INDEX counts_by_owner ON counts (owner, expires_at);
CREATE INDEX counts_by_expiry ON counts (expires_at);

-- A call that was answered with ask, and what it adds to the counts if the runtime reports that it has run.
CREATE TABLE open_asks (
    id          TEXT   NOT NULL PRIMARY KEY,
    owner       TEXT   NOT NULL,
    call_hash   TEXT   NOT NULL,
    tool_use_id TEXT   NOT NULL,
    expires_at  BIGINT NOT NULL,
    additions   TEXT   NOT NULL
);
CREATE INDEX open_asks_by_call ON open_asks (call_hash);
CREATE INDEX open_asks_by_owner ON open_asks (owner, expires_at);
CREATE INDEX open_asks_by_expiry ON open_asks (expires_at);
