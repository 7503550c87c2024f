package surroundings

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
	"gopkg.in/ini.v1"
)

func (m machine) awsProfile() string {
	// Credentials in variables beat those of a profile, unless --profile names it.
	if m.variable("AWS_ACCESS_KEY_ID") != "" || m.variable("AWS_ROLE_ARN") != "" {
		return unknown
	}
	// The CLI and the SDKs disagree on which of the two comes first.
	older := m.variable("AWS_DEFAULT_PROFILE")
	if profile := cmp.Or(m.variable("AWS_PROFILE"), older); profile != "" {
		return unlessOverridden(profile, older)
	}
	for _, path := range []string{
		m.place("AWS_CONFIG_FILE", ".aws", "config"), m.place("AWS_SHARED_CREDENTIALS_FILE", ".aws", "credentials"),
	} {
		if !filepath.IsAbs(path) {
			return unknown
		}
		if mayExist(path) {
			return "default"
		}
	}
	return none
}

// azureSubscription returns the name of the one that az account set has chosen.
func (m machine) azureSubscription() string {
	var profile struct {
		Subscriptions []struct {
			ID        string `json:"id"`
			Name      string `json:"name"`
			IsDefault bool   `json:"isDefault"`
		} `json:"subscriptions"`
	}
	folder := m.place("AZURE_CONFIG_DIR", ".azure")
	data, err := readFile(filepath.Join(folder, "azureProfile.json"))
	if err != nil || data != nil && json.Unmarshal(data, &profile) != nil {
		return unknown
	}
	name, id := none, ""
	for _, subscription := range profile.Subscriptions {
		if subscription.IsDefault {
			if name != none {
				return unknown
			}
			name, id = cmp.Or(subscription.Name, unknown), subscription.ID
		}
	}
	// Most az commands take the first in place of --subscription, and Terraform takes the second.
	configured := cmp.Or(m.variable("AZURE_DEFAULTS_SUBSCRIPTION"),
		setting(filepath.Join(folder, "config"), "defaults", "subscription"))
	for _, other := range []string{configured, m.variable("ARM_SUBSCRIPTION_ID")} {
		if !strings.EqualFold(other, id) {
			name = unlessOverridden(name, other)
		}
	}
	return name
}

func (m machine) gcloudProject() string {
	if project := m.variable("CLOUDSDK_CORE_PROJECT"); project != "" {
		return project
	}
	folder := m.place("CLOUDSDK_CONFIG", ".config", "gcloud")
	if runtime.GOOS == "windows" {
		folder = cmp.Or(m.variable("CLOUDSDK_CONFIG"), filepath.Join(m.variable("APPDATA"), "gcloud"))
	}
	active := m.variable("CLOUDSDK_ACTIVE_CONFIG_NAME")
	if active == "" {
		data, err := readFile(filepath.Join(folder, "active_config"))
		if err != nil {
			return unknown
		}
		active = cmp.Or(strings.TrimSpace(string(data)), "default")
	}
	if strings.Trim(active, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return unknown // It is no name of a configuration.
	}
	return setting(filepath.Join(folder, "configurations", "config_"+active), "core", "project")
}

// setting reads a value as Python's configparser does, which az and gcloud use.
func setting(path, section, key string) string {
	data, err := readFile(path)
	if err != nil {
		return unknown
	}
	if data == nil {
		return none
	}
	file, err := ini.LoadSources(ini.LoadOptions{
		InsensitiveKeys: true, IgnoreInlineComment: true, IgnoreContinuation: true, AllowPythonMultilineValues: true,
	}, data)
	if err != nil {
		return unknown
	}
	return cmp.Or(file.Section(section).Key(key).Value(), file.Section(ini.DefaultSection).Key(key).Value())
}
