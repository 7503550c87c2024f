package sqltext

import "strings"

// Each list has a space around every word.
const (
	readingStarts = " select with show explain table values describe desc "
	writingWords  = " insert update delete merge into create drop alter truncate grant revoke copy call execute refresh share declare "

	// SQL Server needs no semicolon before a statement, so these change or lock something wherever they stand.
	sqlServerWords = changingVerbs + "set use begin commit rollback checkpoint waitfor setuser revert goto while" +
		" receive updlock xlock tablock tablockx holdlock "
	sqlServerPhrases = " next+value enable+trigger disable+trigger save+tran save+transaction end+conversation" +
		" move+conversation get+conversation send+on add+signature add+counter add+sensitivity open+symmetric" +
		" open+master close+symmetric close+master close+all rename+object rename+database "

	// harmlessCalls may stand before "(". Any other function may write, as
	// pg_terminate_backend and nextval do.
	harmlessCalls = " select with explain values from join lateral on using where and or not in exists any all some as by over filter group having" +
		" when then else case between like ilike is distinct union intersect except limit offset array row materialized rollup cube sets" +
		" cast numeric decimal varchar char character varying timestamp timestamptz time interval" +
		" count sum avg min max stddev variance bool_and bool_or array_agg string_agg json_agg jsonb_agg percentile_cont percentile_disc mode" +
		" row_number rank dense_rank ntile lag lead first_value last_value coalesce nullif greatest least" +
		" abs round trunc ceil ceiling floor mod power sqrt ln log random generate_series unnest array_length cardinality array_to_string" +
		" lower upper length char_length octet_length left right substr substring position strpos trim ltrim rtrim btrim lpad rpad" +
		" concat concat_ws format replace split_part regexp_replace regexp_match regexp_matches starts_with md5 to_char to_number" +
		" now age extract date date_part date_trunc date_bin to_date to_timestamp clock_timestamp make_interval timezone" +
		" to_json to_jsonb row_to_json json_build_object jsonb_build_object jsonb_pretty jsonb_array_elements jsonb_array_length jsonb_each" +
		" version current_database current_schema current_setting format_type to_regclass pg_typeof pg_size_pretty pg_database_size" +
		" pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_column_size pg_backend_pid pg_blocking_pids" +
		" pg_is_in_recovery pg_postmaster_start_time pg_current_wal_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn pg_wal_lsn_diff" +
		" pg_last_xact_replay_timestamp pg_get_indexdef pg_get_viewdef pg_get_constraintdef pg_get_userbyid pg_get_expr" +
		// These are built into MySQL, SQLite or SQL Server.
		" top if ifnull iif isnull len instr charindex group_concat convert try_cast nvarchar datetime" +
		" strftime julianday getdate getutcdate curdate datediff dateadd datepart date_add date_sub date_format" +
		" year month day unix_timestamp from_unixtime json_extract database db_name object_name "
)

// onlyReads takes a statement's tokens; there is at least one.
func (d dialect) onlyReads(tokens sequence) bool {
	for len(tokens) > 1 && tokens[0] == "(" {
		tokens = tokens[1:]
	}
	if !listed(readingStarts, tokens[0]) || d == postgres && callsByField(tokens) {
		return false
	}
	for i := 1; i < len(tokens); i++ {
		if d.isWritingWord(tokens, i) || isUnknownCall(tokens, i) {
			return false
		}
	}
	return true
}

func (d dialect) isWritingWord(tokens sequence, i int) bool {
	word, before := tokens[i], tokens[i-1]
	switch {
	case len(word) == 1 && word != "=":
	case listed(writingWords, word):
		return word != "create" || i > 1 || before != "show"
	case d == mysql:
		return before == ":" && word == "="
	case d == sqlite:
		// Reading from pragma_optimize runs ANALYZE, and even EXPLAIN carries out a PRAGMA.
		return word == "pragma" || strings.Contains(word, "pragma_optimize")
	case d == sqlServer:
		return listed(sqlServerWords, word) && before != "character" || listed(sqlServerPhrases, before+"+"+word)
	}
	return false
}

func isUnknownCall(tokens sequence, i int) bool {
	if tokens.at(i+1) != "(" || !isName(tokens[i]) || tokens[i-1] == "as" {
		return false
	}
	otherSchema := tokens[i-1] == "." && tokens.at(i-2) != "pg_catalog"
	return otherSchema || !listed(harmlessCalls, tokens[i])
}
