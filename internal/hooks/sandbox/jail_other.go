//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"runtime"
)

// Child must be called first in main and in TestMain. Only Linux has helper
// processes, so here it returns at once.
func Child() {}

func openJail(context.Context, []string) (launcher, error) {
	return nil, fmt.Errorf("scripts can be confined only on Linux, and this is %s", runtime.GOOS)
}
