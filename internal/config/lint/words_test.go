package lint

import (
	"reflect"
	"testing"
)

// A misspelt key in words.yaml would leave its list empty, and switch a check off.
func TestEveryWordListIsFilled(t *testing.T) {
	for field, list := range reflect.ValueOf(known()).Fields() {
		if list.Len() == 0 {
			t.Errorf("words.yaml gives nothing for %s", field.Name)
		}
	}
}
