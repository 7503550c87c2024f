package counts

import (
	"time"

	"pdp/internal/policy"
	"pdp/internal/store"
	"pdp/internal/text/duration"
)

// A Shown is a count as people see it.
type Shown struct {
	ID      string     `json:"id"`
	Per     policy.Per `json:"per"`
	Subject string     `json:"subject,omitzero"`
	Pattern string     `json:"pattern"`
	Within  string     `json:"within"`
	// Limit is the most calls that any rule has asked about. Calls stops at that or at MinKept, whichever is more.
	Calls int `json:"calls"`
	Limit int `json:"limit"`
	// FallsAt is when the oldest of those calls leaves the window, and ExpiresAt when the newest does.
	FallsAt   time.Time `json:"fallsAt"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Show describes a stored count at a time.
func Show(row *store.Count, now time.Time) Shown {
	shown := Shown{
		ID: row.ID, Per: policy.Per(row.Per), Subject: row.Subject, Pattern: row.Pattern,
		Within: duration.Format(row.Window), Limit: row.Limit,
	}
	if live := inWindow(row, now); len(live) > 0 {
		shown.Calls, shown.FallsAt, shown.ExpiresAt = len(live), live[len(live)-1], live[0]
	}
	return shown
}
