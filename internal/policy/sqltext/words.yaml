# The words that tell a statement that only reads from one that may write. All are in lower case.

# A statement that only reads starts with one of these.
readingStarts: [
  select, with, show, explain, table, values, describe, desc,
]

# Wherever one of these stands, the statement may write or lock.
writing: [
  insert, update, delete, merge, into, create, drop, alter, truncate, grant, revoke, copy, call, execute, refresh,
  share, declare,
]

# SQL Server needs no semicolon before a statement, so each of these may start one that changes something.
changingVerbs: [
  insert, update, delete, merge, create, drop, alter, truncate, grant, revoke, deny, exec, execute, kill, shutdown,
  dbcc, backup, restore, reconfigure, bulk, writetext, updatetext,
]

# These words, and pairs of words, also change or lock something in SQL Server, wherever they stand.
sqlServerWriting: [
  set, use, begin, commit, rollback, checkpoint, waitfor, setuser, revert, goto, while, receive, updlock, xlock,
  tablock, tablockx, holdlock, next value, enable trigger, disable trigger, save tran, save transaction,
  end conversation, move conversation, get conversation, send on, add signature, add counter, add sensitivity,
  open symmetric, open master, close symmetric, close master, close all, rename object, rename database,
]

# Inside an ALTER statement, "DROP TABLE" starts another statement, while "DROP COLUMN" does not.
objectKinds: [
  table, database, schema, view, user, login, role, procedure, proc, function, trigger,
]

# These may stand before "(". Any other function may write, as pg_terminate_backend and nextval do.
harmlessCalls: [
  # Keywords.
  select, with, explain, values, from, join, lateral, on, using, where, and, or, not, in, exists, any, all, some, as,
  by, over, filter, group, having, when, then, else, case, between, like, ilike, is, distinct, union, intersect,
  except, limit, offset, array, row, materialized, rollup, cube, sets,
  # Casts and types.
  cast, numeric, decimal, varchar, char, character, varying, timestamp, timestamptz, time, interval,
  # Aggregates and window functions.
  count, sum, avg, min, max, stddev, variance, bool_and, bool_or, array_agg, string_agg, json_agg, jsonb_agg,
  percentile_cont, percentile_disc, mode, row_number, rank, dense_rank, ntile, lag, lead, first_value, last_value,
  # Values, numbers and arrays.
  coalesce, nullif, greatest, least, abs, round, trunc, ceil, ceiling, floor, mod, power, sqrt, ln, log, random,
  generate_series, unnest, array_length, cardinality, array_to_string,
  # Text.
  lower, upper, length, char_length, octet_length, left, right, substr, substring, position, strpos, trim, ltrim,
  rtrim, btrim, lpad, rpad, concat, concat_ws, format, replace, split_part, regexp_replace, regexp_match,
  regexp_matches, starts_with, md5, to_char, to_number,
  # Time.
  now, age, extract, date, date_part, date_trunc, date_bin, to_date, to_timestamp, clock_timestamp, make_interval,
  timezone,
  # JSON.
  to_json, to_jsonb, row_to_json, json_build_object, jsonb_build_object, jsonb_pretty, jsonb_array_elements,
  jsonb_array_length, jsonb_each,
  # PostgreSQL's own state.
  version, current_database, current_schema, current_setting, format_type, to_regclass, pg_typeof, pg_size_pretty,
  pg_database_size, pg_relation_size, pg_total_relation_size, pg_table_size, pg_indexes_size, pg_column_size,
  pg_backend_pid, pg_blocking_pids, pg_is_in_recovery, pg_postmaster_start_time, pg_current_wal_lsn,
  pg_last_wal_receive_lsn, pg_last_wal_replay_lsn, pg_wal_lsn_diff, pg_last_xact_replay_timestamp, pg_get_indexdef,
  pg_get_viewdef, pg_get_constraintdef, pg_get_userbyid, pg_get_expr,
  # Built into MySQL, SQLite or SQL Server.
  top, if, ifnull, iif, isnull, len, instr, charindex, group_concat, convert, try_cast, nvarchar, datetime, strftime,
  julianday, getdate, getutcdate, curdate, datediff, dateadd, datepart, date_add, date_sub, date_format, year, month,
  day, unix_timestamp, from_unixtime, json_extract, database, db_name, object_name,
]

# These start the names of PostgreSQL's functions that change or open something, given one argument.
changingFunctions: [
  nextval, setseed, ts_stat, txid_, lo_, brin_, gin_clean, binary_upgrade_, dblink, pg_terminate_, pg_cancel_,
  pg_advisory_, pg_try_, pg_create_, pg_drop_, pg_stat_reset, pg_backup_, pg_start_, pg_stop_, pg_promote, pg_log_,
  pg_import_, pg_replication_origin_create, pg_replication_origin_drop, pg_replication_origin_session_, pg_sleep,
  pg_read_, pg_ls_, pg_stat_file,
]

# PostgreSQL calls these with no parentheses. "user" is left out, since it is a table in most other databases.
valueFunctions: [
  current_user, session_user, system_user, current_role, current_catalog, current_schema, current_date, current_time,
  current_timestamp, localtime, localtimestamp,
]

# The result of a cast may go by one of these names, however its type is spelled.
castNames: [
  int2, int4, int8, float4, float8, bool, bpchar, varchar, numeric, timestamptz, timetz,
]
