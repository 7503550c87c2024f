package config

import (
	"fmt"
	"time"

	"pdp/internal/config/document"
	"pdp/internal/config/hookdef"
	"pdp/internal/policy"
)

// A Reader checks what people write, whether it comes by PUT, from a file or from the console.
type Reader struct {
	Engine *policy.Engine
	Now    time.Time
	// Unavailable says why hooks of a type cannot run here. If it is nil, all can.
	Unavailable func(hookdef.Type) error
	// SyntaxMistake parses a hook's script, as in a document.HookReader.
	SyntaxMistake func(*hookdef.Hook) (string, error)
	// List returns the stored documents of a kind. Only a thread's on-demand hooks need it.
	List func(Kind) ([]Document, error)
	// Capped limits a thread's allows to named tools and to 24 hours, for an author who is no admin.
	Capped bool
	// Whole makes global rules that leave out "confirm" empty that list. Otherwise they keep the stored one.
	Whole bool
}

// An Edit turns the stored document, which may be absent, into the next one.
// Its warnings tell of parts that will not act as written.
type Edit func(d *Document) (warnings []string, _ error)

// Read checks a body. It does the slow work, so that the edit can run while other writers are locked out.
// A mistake.List, from it or from the edit, says what is wrong with the body.
func (r Reader) Read(key Key, body []byte) (Edit, error) {
	spec := key.Kind.Spec()
	if !spec.HasPut() {
		return nil, fmt.Errorf("a document of the kind %.40q cannot be written", key.Kind)
	}
	edit, err := spec.read(r, key, body)
	if err != nil {
		return nil, err
	}
	return edit.KeepText(commented(body)), nil
}

// Replace returns the edit that stores a body, whatever was there.
func Replace(body any, warnings ...string) Edit {
	return func(d *Document) ([]string, error) { return warnings, d.Encode(body, time.Time{}) }
}

// overlay returns the edit that changes only the fields that a body names.
// It starts from the defaults if the stored document is damaged, so that a write can repair it.
func overlay[T any](body []byte, defaults T, apply func(document.Value, *T) error) (Edit, error) {
	root := document.Parse(body)
	return func(d *Document) (warnings []string, _ error) {
		next := defaults
		if d.Decode(&next) != nil {
			next = defaults
			warnings = []string{
				"the stored document was damaged, so fields that the body leaves out have their defaults",
			}
		}
		if err := apply(root, &next); err != nil {
			return nil, err
		}
		return warnings, d.Encode(next, time.Time{})
	}, root.Err()
}

func (Reader) readSettings(_ Key, body []byte) (Edit, error) {
	return overlay(body, policy.DefaultSettings(), document.ApplySettings)
}

func (Reader) readTool(key Key, body []byte) (Edit, error) {
	return overlay(body, policy.ToolChange{Name: key.Name}, document.ApplyTool)
}

func (Reader) readLocks(_ Key, body []byte) (Edit, error) {
	locks, err := document.ReadLocks(body)
	return Replace(locks), err
}

func readHooksWith[T any](read func(*document.HookReader, []byte) (T, error)) func(Reader, Key, []byte) (Edit, error) {
	return func(r Reader, key Key, body []byte) (Edit, error) {
		reader := document.HookReader{Name: key.Name, Unavailable: r.Unavailable, SyntaxMistake: r.SyntaxMistake}
		hooks, err := read(&reader, body)
		return Replace(hooks, reader.Warnings...), err
	}
}

func (r Reader) readActiveHooks(_ Key, body []byte) (Edit, error) {
	hooks, err := r.List(KindHook)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, d := range hooks {
		names = append(names, d.Name)
	}
	active, err := document.ReadActiveHooks(body, names)
	return Replace(active), err
}
