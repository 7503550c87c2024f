package servers

import (
	"os"
	"testing"

	"pdp/internal/testing/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties()
	os.Exit(m.Run())
}
