package bundle_test

import (
	"errors"
	"strings"
	"testing"

	"pdp/internal/config"
	"pdp/internal/config/bundle"
	"pdp/internal/policy"
	"pdp/internal/text/mistake"
)

// plan does what pdp apply does with a file of global rules, given the service's.
func plan(t *testing.T, file, stored string) (bundle.Bundle, error) {
	t.Helper()
	engine, err := policy.NewEngine()
	if err != nil {
		t.Fatal(err)
	}
	d, _, err := bundle.Reader{Engine: engine}.Read(config.Key{Kind: config.KindGlobal}, []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	writes, _, err := bundle.Bundle{d}.Plan(bundle.Bundle{{Kind: config.KindGlobal, Body: []byte(stored)}}, false)
	return writes, err
}

func TestRulesWithNoConfirmListKeepTheStoredOne(t *testing.T) {
	writes, err := plan(t, `deny: [Write]`, `{"confirm": ["Edit"]}`)
	const want = `{"allow":[],"ask":[],"confirm":["Edit"],"deny":["Write"]}`
	if err != nil || len(writes) != 1 || string(writes[0].Body) != want {
		t.Errorf("got %+v, %v; want one write of %s", writes, err, want)
	}
}

func TestADamagedDocumentIsReplacedOnlyByRulesWithAConfirmList(t *testing.T) {
	for damage, stored := range map[string]string{
		"cut short":                    `{"confirm": ["Edit"`,
		"a list that is none":          `{"confirm": "Edit"}`,
		"an unknown field":             `{"confirm": ["Edit"], "forbid": ["Write"]}`,
		"a rule that does not compile": `{"confirm": ["bash(rm *"]}`,
	} {
		t.Run(damage, func(t *testing.T) {
			writes, err := plan(t, `deny: [Write]`, stored)
			if _, isMistake := errors.AsType[mistake.List](err); !isMistake || len(writes) > 0 {
				t.Fatalf("got %+v, %v; want a mistake and no write", writes, err)
			}
			if !strings.Contains(err.Error(), `leaves out "confirm", and the stored list cannot be kept: send it too`) {
				t.Errorf("the error does not say what to do: %v", err)
			}

			writes, err = plan(t, `{deny: [Write], confirm: []}`, stored)
			const want = `{"allow":[],"ask":[],"confirm":[],"deny":["Write"]}`
			if err != nil || len(writes) != 1 || string(writes[0].Body) != want {
				t.Errorf("with an empty confirm list: got %+v, %v; want one write of %s", writes, err, want)
			}
		})
	}
}
