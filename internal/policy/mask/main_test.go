package mask_test

import (
	"log"
	"os"
	"testing"

	"pdp/internal/policy/mask"
	"pdp/internal/policy/shell"
	"pdp/internal/testing/seeded"
)

var masker mask.Masker

func TestMain(m *testing.M) {
	seeded.Properties()
	var err error
	if masker.Programs, err = shell.LoadTable(); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}
