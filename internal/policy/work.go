package policy

// MaxWork bounds the work of judging one call. A unit is about a nanosecond, but it is counted, not
// timed, so that a verdict never depends on the machine's load.
const MaxWork = 500_000_000

// maxArguments bounds the paths, URLs or SQL statements of one call, and the words of an argument list.
const maxArguments = 10_000

// What the steps of judging cost, in units of work.
const (
	costOfStep       = 10
	costOfToken      = 50
	costOfDecoder    = 400
	costOfJSONByte   = 8
	costOfSQLByte    = 600
	costOfPathByte   = 100
	costOfScriptUnit = 12
	costOfMatch      = 60
	costOfWord       = 25
	costOfContext    = 500
	costOfCover      = 300
)

// work counts what a judgement has cost so far. Once it is used up, steps are skipped and the call is denied.
type work struct {
	spent int
	// tooMany is set if the call has more than maxArguments.
	tooMany bool
}

// Spend reports whether there was enough left.
func (w *work) Spend(cost int) bool {
	w.spent += cost
	return !w.usedUp()
}

// Admit reports whether a call may have so many arguments.
func (w *work) Admit(arguments int) bool {
	w.tooMany = w.tooMany || arguments > maxArguments
	return !w.tooMany
}

func (w *work) usedUp() bool { return w.spent > MaxWork || w.tooMany }
