package counts_test

import (
	"testing"

	"pdp/internal/testing/pdptest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }
