package shell

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"pdp/internal/testing/need"
)

// summary spells a script's use as "<read >written opaque", with ? for a hole.
func (u scriptUse) summary() string {
	var parts []string
	for _, name := range u.reads {
		parts = append(parts, "<"+name)
	}
	for _, name := range u.writes {
		parts = append(parts, ">"+name)
	}
	if u.opaque {
		parts = append(parts, "opaque")
	}
	return strings.ReplaceAll(strings.Join(parts, " "), hole, "?")
}

func checkScripts(t *testing.T, language Act, wants map[string]string) {
	t.Helper()
	for script, want := range wants {
		if got := readCode(language, []Word{Literal(script)}).summary(); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestReadsSed(t *testing.T) {
	checkScripts(t, sedCode, map[string]string{
		"1,5p;$!d;0~4{x;G};/we/I,+2 q5": "",
		`s/[/]w a/\/e/gI; y/we/ew/`:     "",
		`\,w a,d # w b`:                 "",
		"1a w a; e b\\\nw c":            "",
		":we;N;$!bwe":                   "",
		"w /dev/stdout":                 "",
		"1i text\nw a":                  ">a",
		"r a; b\nR  c":                  "<a; b <c",
		"s/a/b/gw out}\n/a/W other":     ">out} >other",
		"1e ls":                         "opaque",
		"s/a/b/pe":                      "opaque",
		"s/a/b":                         "opaque",
		"k":                             "opaque",
	})
}

func TestReadsAwk(t *testing.T) {
	checkScripts(t, awkCode, map[string]string{
		`$3 > 100 && $4 < 5 {print $1} $2 > 1`:         "",
		"{print ($1 > 2), $1 >= 2\nif ($1 > 2) n++}":   "",
		`/system|@/ {print "a > b | system"} # | sh`:   "",
		`{sub(/[^/]*"$/, ""); print $1 / 2, $2 / 3}`:   "",
		`{getline; getline line; print > "/dev/null"}`: "",
		`{gsub(/[][]/, ""); n /= 2}`:                   "",
		`{print > "a"; printf("%s", $1) >> "b"}`:       ">a >b",
		"{print $1,\n$2 > \"a\"}":                      ">a",
		`{print > ("out/" $1 ".txt")}`:                 ">out/?.txt",
		`{print > tolower("A")}`:                       ">?",
		`{print > ($1 ? "a" : "b")}`:                   ">?",
		`{print > "\056env"}`:                          ">?",
		`BEGIN {while ((getline l < "a") > 0) print}`:  "<a",
		`{getline a[1] < $1}`:                          "<?",
		`{getline < "/inet/tcp/0/a/80"}`:               "</inet/tcp/0/a/80 opaque",
		`{print | "sh"}`:                               "opaque",
		`{"date" | getline}`:                           "opaque",
		`{print 1e3system("a")}`:                       "opaque",
		`{if (1) /"/; system("a") #"` + "\n}":          "opaque",
		`BEGIN {print ENVIRON["A"]}`:                   "opaque",
		`BEGIN {ARGV[1] = "a"}`:                        "opaque",
		`@include "a"`:                                 "opaque",
		`{print "a}`:                                   "opaque",
	})
}

// With --sandbox, GNU sed refuses the scripts that would open a file or run a command.
func TestMissesNothingThatSedRefusesInItsSandbox(t *testing.T) {
	sed, refused := need.Program(t, "gsed", "sed"), 0
	pieces := []string{"s/a/b/", "s/", "s,", "/", ",", "[", "]", "[:", ":]", "^", `\`, "\n", ";", " ", "#", "{", "}",
		"a",
		"i", "b", ":", "y/", "w", "w a", "r a", "e", "p", "1", "g"}
	for _, script := range randomTexts(800, pieces) {
		// The script is only parsed, since there is no input.
		output, _ := exec.CommandContext(t.Context(), sed, "--sandbox", "-n", "-e", script).CombinedOutput()
		if bytes.Contains(output, []byte("disabled in sandbox")) {
			if refused++; readSed(script).onlyPrints() {
				t.Errorf("%q is taken to only print", script)
			}
		}
	}
	if refused == 0 {
		need.Missing(t, "GNU sed is not installed")
	}
}
