package console_test

import (
	"testing"

	"pdp/internal/pdptest"
)

func TestMain(m *testing.M) { pdptest.Main(m) }
