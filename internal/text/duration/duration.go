// Package duration reads and writes lengths of time as people type them: 90m, 2h or 30d.
package duration

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Parse reads a positive length of time with its unit.
func Parse(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.TrimSpace(text))
	length, err := time.ParseDuration(spelled)
	if count, ok := strings.CutSuffix(spelled, "d"); ok {
		var days int64
		days, err = strconv.ParseInt(count, 10, 16)
		length = time.Duration(days) * day
	}
	if err != nil || length <= 0 {
		return 0, fmt.Errorf("%.40q is not a positive length of time with its unit, such as 90m, 2h or 30d", text)
	}
	return length, nil
}

// Format writes 1h where Go would write 1h0m0s.
func Format(length time.Duration) string {
	switch {
	case length > day && length%day == 0:
		return fmt.Sprintf("%dd", length/day)
	case length%time.Hour == 0:
		return fmt.Sprintf("%dh", length/time.Hour)
	case length%time.Minute == 0:
		return fmt.Sprintf("%dm", length/time.Minute)
	}
	return length.String()
}
