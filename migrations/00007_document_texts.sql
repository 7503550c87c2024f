-- +goose Up

-- The document as its author wrote it, with comments. No verdict depends on it, and older replicas never read it.
-- It is empty if the write had none to keep, and null if the write changed only a part, so that an earlier one counts.
ALTER TABLE revisions ADD COLUMN authored TEXT;
