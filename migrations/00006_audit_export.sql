-- +goose Up

-- How far the audit log has been sent to a collector, and which replica's turn it is to send more.
CREATE TABLE audit_export (
    id         BIGINT NOT NULL PRIMARY KEY CHECK (id = 1),
    sent       TEXT   NOT NULL,
    holder     TEXT   NOT NULL,
    held_until BIGINT NOT NULL
);
