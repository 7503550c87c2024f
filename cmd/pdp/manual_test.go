package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pdp/internal/testing/need"
)

func readPage(t *testing.T, path string) string {
	page, err := os.ReadFile(path)
	need.NoError(t, err)
	return string(page)
}

// TestTutorial follows the page as a new user would, in an empty home folder.
func TestTutorial(t *testing.T) {
	page, home := readPage(t, "../../docs/tutorial.md"), t.TempDir()
	if !strings.Contains(page, "\npdp serve\n") {
		t.Fatal("the tutorial starts the service in another way")
	}
	env := []string{"HOME=" + home}
	address := startServer(t, home, env, "serve").address
	// Only the port differs from a user's.
	follow(t, strings.ReplaceAll(page, "127.0.0.1:8080", address), home, append(env, "PDP_LISTEN="+address))
}

func TestTheGuidesPoliciesPassTheirOwnExamples(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/how-to/*.md")
	policies := 0
	for _, page := range pages {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readPage(t, page), -1) {
			policies++
			file := filepath.Join(t.TempDir(), "policy.yaml")
			write(t, file, block[1])
			if output, err := exec.Command("pdp", "test", file).CombinedOutput(); err != nil {
				t.Errorf("%s: %v: %s", page, err, output)
			}
		}
	}
	if policies == 0 {
		t.Error("the guides have no policies")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	var pages []string
	for _, folder := range []string{".", "docs", "docs/how-to"} {
		found, _ := filepath.Glob(filepath.Join("../..", folder, "*.md"))
		pages = append(pages, found...)
	}
	link, heading := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), found[1]), found[2]
			if found[1] == "" {
				target = page
			}
			_, err := os.Stat(target)
			leads := err == nil && anchor == ""
			if err == nil && anchor != "" {
				for _, title := range heading.FindAllStringSubmatch(readPage(t, target), -1) {
					words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title[1]), "")
					leads = leads || strings.ReplaceAll(words, " ", "-") == anchor
				}
			}
			if !leads {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}
