package sqltext

import (
	"reflect"
	"strings"
	"testing"
)

// A misspelled key would leave a list empty, and a word in capitals would never match a token.
func TestEveryWordListIsLoaded(t *testing.T) {
	for field, value := range reflect.ValueOf(words).Fields() {
		text := strings.Join(value.Interface().(wordList), " ")
		if text == "" || text != strings.ToLower(text) {
			t.Errorf("%s is %q", field.Name, text)
		}
	}
}
