package runtimes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"pdp/internal/agent/client"
)

// maxRejections ends a run that the service would not, as with a script that always fails.
const maxRejections = 25

// stop keeps count of the rejected responses, which the service needs to end a
// run of them. Most runtimes say only whether there has been one.
func (x exchange) stop(ctx context.Context, stateDir string) (answer, error) {
	path := filepath.Join(stateDir, fmt.Sprintf("rejections-%x", sha256.Sum256([]byte(x.ThreadID))))
	if x.StopHookActive && !x.countsRejections {
		saved, _ := os.ReadFile(path) // Without it, one rejection is known of.
		count, _ := strconv.Atoi(string(saved))
		x.StopRejectionCount = max(count, 1)
	}
	a, err := x.review(ctx)
	if client.HasStatus(err, http.StatusRequestEntityTooLarge) {
		a, err = answer{reason: "The response is too long for pdp to judge; give a shorter one."}, nil
	}
	if err == nil && a.verdict == deny && x.StopRejectionCount >= maxRejections {
		err = fmt.Errorf("the response has been rejected %d times", x.StopRejectionCount)
	}
	a.reason = strings.TrimSpace(a.reason + "\n" + a.context)
	if x.countsRejections {
		return a, err
	}
	if err != nil || a.verdict != deny {
		_ = os.Remove(path) // One that is left is passed over when the next run begins.
		return a, err
	}
	unsaved := errors.New("there is no home folder")
	if stateDir != "" {
		unsaved = errors.Join(os.MkdirAll(stateDir, 0o700),
			os.WriteFile(path, []byte(strconv.Itoa(x.StopRejectionCount+1)), 0o600))
	}
	if unsaved != nil && x.StopHookActive {
		return a, fmt.Errorf("rejections cannot be counted, so they might never end: %w", unsaved)
	}
	return a, nil
}
