package config

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"pdp/internal/auth"
	"pdp/internal/policy"
	"pdp/internal/policy/azure"
)

var (
	// ErrNotFound means that the thing named does not exist.
	ErrNotFound = errors.New("not found")
	// ErrNoToken does not quote the id, which may be a secret pasted by mistake.
	ErrNoToken = fmt.Errorf("%w: no token in force has this id", ErrNotFound)
)

// Show returns the document as the API gives it. An absent one shows its kind's defaults, or is ErrNotFound.
func (d Document) Show(warnings ...string) (any, error) {
	if show := d.Kind.Spec().show; show != nil {
		return show(d, warnings)
	}
	return nil, ErrNotFound
}

// shown is a document with the warnings about it beside its fields.
type shown[T any] struct {
	Document T        `json:",embed"`
	Warnings []string `json:"warnings,omitempty"`
}

// showOver shows what is stored, over the kind's defaults.
func showOver[T any](defaults T) func(Document, []string) (any, error) {
	return func(d Document, warnings []string) (any, error) {
		reply := &shown[T]{defaults, warnings}
		return reply, d.Decode(&reply.Document)
	}
}

// showIfPresent is for a kind that has no defaults.
func showIfPresent[T any](d Document, warnings []string) (any, error) {
	if d.Body == nil {
		return nil, fmt.Errorf("%w: there is no %s", ErrNotFound, d.Key)
	}
	return showOver(*new(T))(d, warnings)
}

// showGlobalRules and showAllows give rules the shapes that they have in Azure SRE Agent.
func showGlobalRules(d Document, warnings []string) (any, error) {
	reply := &shown[struct {
		Permissions policy.Permissions `json:"permissions"`
	}]{Warnings: warnings}
	return reply, d.Decode(&reply.Document.Permissions)
}

func showAllows(d Document, warnings []string) (any, error) {
	type allows struct {
		Allow     policy.Rules   `json:"allow"`
		ExpiresAt time.Time      `json:"expiresAt,omitzero"`
		Grants    []policy.Grant `json:"grants,omitempty"`
	}
	var rules policy.Permissions
	err := d.Decode(&rules)
	return shown[allows]{allows{rules.Allow, rules.ExpiresAt, rules.Grants}, warnings}, err
}

func showLocks(d Document, _ []string) (any, error) {
	var reply struct {
		Value []azure.Lock `json:"value"`
	}
	return &reply, d.Decode(&reply.Value)
}

// showToken leaves out the hash of the secret.
func showToken(d Document, _ []string) (any, error) {
	var credential *auth.Credential
	if err := d.Decode(&credential); err != nil || credential == nil {
		return nil, cmp.Or(err, ErrNoToken)
	}
	return credential.Token, nil
}

func showTool(d Document, warnings []string) (any, error) {
	tool, err := d.Tool()
	return shown[policy.Tool]{tool, warnings}, err
}

// Tool returns the catalog's entry for a tool document. An absent one may still name a built-in tool.
func (d Document) Tool() (policy.Tool, error) {
	catalog, err := Catalog(d)
	if err != nil {
		return policy.Tool{}, err
	}
	tool, listed := catalog.Lookup(d.Name)
	if !listed {
		return policy.Tool{}, fmt.Errorf("%w: the catalog has no tool %q", ErrNotFound, d.Name)
	}
	return tool, nil
}

// Catalog returns the built-in tools with the changes that tool documents make.
func Catalog(documents ...Document) (*policy.Catalog, error) {
	var changes []policy.ToolChange
	for _, d := range documents {
		if d.Body == nil {
			continue
		}
		var change policy.ToolChange
		if err := d.Decode(&change); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	catalog, err := policy.NewCatalog(changes)
	if err != nil {
		return nil, &DamagedError{Key: Key{Kind: KindTool}, Cause: err}
	}
	return catalog, nil
}
