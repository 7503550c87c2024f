//go:build unix

package install

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"pdp/internal/testing/need"
)

func TestAFileThatRootReplacesStaysItsUsers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	need.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	if os.Chown(path, 1234, 5678) != nil {
		t.Skip("it needs root")
	}
	need.NoError(t, Replace(path, []byte("new"), 0))
	var got syscall.Stat_t
	if need.NoError(t, syscall.Stat(path, &got)); got.Uid != 1234 || got.Gid != 5678 {
		t.Errorf("it now belongs to %d:%d", got.Uid, got.Gid)
	}
}
