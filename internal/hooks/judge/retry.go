package judge

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	maxRetries = 2
	// firstPause doubles with each retry, unless the endpoint asks for another. One over maxPause is not waited for.
	firstPause, maxPause = 500 * time.Millisecond, 2 * time.Minute
)

// mayPass reports whether the attempt failed in a way that another one might not.
func (e *exchange) mayPass() bool {
	switch advice := e.header.Get("X-Should-Retry"); {
	case e.status/100 == 2, e.tooLarge, e.code == "insufficient_quota", advice == "false":
		return false
	case e.broken != nil, advice == "true":
		return true
	}
	return e.status == http.StatusRequestTimeout || e.status == http.StatusConflict ||
		e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}

// pause waits before a retry, and reports whether to make it. It skips a wait that would only run into the time-out.
func pause(ctx context.Context, header http.Header, retry int) bool {
	seconds, asked := askedPause(header)
	deadline, limited := ctx.Deadline()
	if !asked {
		seconds = (firstPause << retry).Seconds() * (1 - rand.Float64()/4) //nolint:gosec // It only spreads retries.
	} else if seconds > maxPause.Seconds() || limited && seconds >= time.Until(deadline).Seconds() {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return true
	}
}

func askedPause(header http.Header) (seconds float64, asked bool) {
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && milliseconds >= 0 {
		return milliseconds / 1000, true
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return seconds, true
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return time.Until(date).Seconds(), err == nil
}
