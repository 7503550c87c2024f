package audit

import (
	"errors"
	"math/rand/v2"
	"testing"
)

func TestNoiseInPlaceOfABatchIsDamageWhateverSizeItClaims(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for i := range 256 * 20 {
		data := make([]byte, 32)
		_, _ = random.Read(data) // It never fails.
		data[0] = byte(i % 256)
		if _, err := unpack(data); !errors.Is(err, errBadEntry) {
			t.Fatalf("%x: got %v, want it to be called damaged", data, err)
		}
	}
}
