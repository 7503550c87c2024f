package sandbox

import (
	"fmt"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Versions of Landlock. Later ones add only what the seccomp filter covers.
const (
	abiMovesFiles    = 2
	abiScopesSignals = 6
)

func landlockABI() (int, error) {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0, fmt.Errorf("the kernel offers no Landlock, "+
			"which needs Linux 5.13 or later with landlock in its lsm= list: %w", err)
	}
	// go-landlock will not scope signals on a kernel without this fix.
	const signalScopeFixed = 1 << 1
	if errata, err := ll.LandlockGetErrata(); err != nil || errata&signalScopeFixed == 0 {
		return min(abi, abiScopesSignals-1), nil //nolint:nilerr // older kernels list no errata
	}
	return min(abi, abiScopesSignals), nil
}

// restrictFiles binds the calling thread. It asks for an exact version,
// because go-landlock's best effort can be to restrict nothing.
func restrictFiles(orders plan) error {
	versions := []landlock.Config{landlock.V1, landlock.V2, landlock.V3, landlock.V4, landlock.V5, landlock.V6}
	version := versions[orders.ABI-1]
	config := landlock.Config{HandledAccessFS: version.HandledAccessFS, Scoped: version.Scoped}
	scratch := landlock.RWDirs(orders.Scratch)
	if orders.ABI >= abiMovesFiles {
		scratch = scratch.WithRefer()
	}
	ruleset, flags, err := config.NewRulesetFD(
		scratch,
		landlock.RWFiles("/dev/null"),
		landlock.RODirs(orders.Readable.Folders...).IgnoreIfMissing(),
		landlock.ROFiles(orders.Readable.Files...).IgnoreIfMissing(),
	)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	return ll.LandlockRestrictSelf(ruleset, flags)
}
