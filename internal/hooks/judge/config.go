package judge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Config says where the model is. The environment plays no part.
type Config struct {
	// BaseURL is what precedes /chat/completions. Empty means that there is no model.
	BaseURL string
	// APIKey may be empty, for a local server.
	APIKey string
	// Model serves every tier that Tiers leaves out.
	Model string
	// Tiers maps a tier's name, in any letter case, to a model.
	Tiers map[string]string
}

const defaultTier = "ReasoningFast"

func tiers() []string {
	return []string{defaultTier, "Reasoning", "GeneralPurpose", "Fast", "LongContext"}
}

// models maps each tier's name, in lower case, to its model.
type models map[string]string

func (m models) resolve(name string) string {
	return cmp.Or(m[strings.ToLower(cmp.Or(name, defaultTier))], name)
}

func (c Config) models() (models, error) {
	byTier := models{}
	for _, name := range slices.Sorted(maps.Keys(c.Tiers)) {
		tier := strings.ToLower(name)
		switch {
		case !slices.ContainsFunc(tiers(), func(known string) bool { return strings.ToLower(known) == tier }):
			return nil, fmt.Errorf("unknown model tier %q: the tiers are %s", name, strings.Join(tiers(), ", "))
		case c.Tiers[name] == "":
			return nil, fmt.Errorf("the model tier %s names no model", name)
		case byTier[tier] != "":
			return nil, fmt.Errorf("the model tier %s is given twice", name)
		}
		byTier[tier] = c.Tiers[name]
	}
	for _, name := range tiers() {
		tier := strings.ToLower(name)
		byTier[tier] = cmp.Or(byTier[tier], c.Model)
		if byTier[tier] == "" && c.BaseURL != "" {
			return nil, fmt.Errorf("no model is set for the tier %s: set a default model, or one for every tier", name)
		}
	}
	return byTier, nil
}

// endpoint never quotes the URL in an error, as it may hold a key.
func (c Config) endpoint() (*url.URL, error) {
	endpoint, err := url.Parse(c.BaseURL)
	switch {
	case err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Hostname() == "":
		return nil, errors.New("the model's base URL must be like https://host/v1")
	case endpoint.User != nil:
		return nil, errors.New("the model's base URL must not hold a user or password: set the API key instead")
	case strings.HasSuffix(strings.TrimRight(endpoint.Path, "/"), "/chat/completions"):
		return nil, errors.New("the model's base URL must stop before /chat/completions")
	case strings.ContainsFunc(c.APIKey, unicode.IsControl):
		return nil, errors.New("the model's API key holds a line break or another control character")
	}
	return endpoint, nil
}
