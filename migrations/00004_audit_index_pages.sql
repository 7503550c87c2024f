-- +goose Up

-- Under load, a row of audit_keys for each key would cost more than the decisions. Such batches are filed
-- in these two tables, by short keys: the first 32 bits of their keys.

-- The short keys of the batches that wait until there are enough of them to be put into pages.
CREATE TABLE audit_waiting (
    batch      BIGINT NOT NULL PRIMARY KEY,
    short_keys BYTEA  NOT NULL
);

-- A group of batches has 256 pages, one for each first byte of a short key. Its newest batch names the group.
CREATE TABLE audit_pages (
    page        BIGINT NOT NULL,
    last_batch  BIGINT NOT NULL,
    first_batch BIGINT NOT NULL,
    listings    BYTEA  NOT NULL,
    PRIMARY KEY (last_batch, page)
);
CREATE INDEX audit_page_groups ON audit_pages (last_batch, first_batch) WHERE page = 0;
