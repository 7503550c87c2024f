package shell

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pdp/internal/testing/need"
)

// mayRun reports whether a deny on a program would stop a script.
func mayRun(script *Script, program string) bool {
	return slices.ContainsFunc(script.Commands, func(c *Command) bool {
		return c.Name == program || c.Unresolved != nil || c.ProgramUnknown()
	})
}

// randomTexts strings pieces together, the same way in each run.
func randomTexts(count int, pieces []string) []string {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, count)
	for i := range texts {
		for range 2 + random.IntN(8) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return texts
}

func loadedTable(t testing.TB) *Table {
	t.Helper()
	table, err := LoadTable()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// PowerShell only parses these scripts, and says which of them hold the command "zap".
func TestAgreesWithPowerShell(t *testing.T) {
	_, noPowerShell := exec.LookPath("pwsh")
	_, noInstaller := exec.LookPath("micromamba")
	if noPowerShell != nil && noInstaller != nil {
		t.Skip("pwsh is not installed, and .ci/run installs it only with micromamba")
	}
	need.Program(t, "pwsh")
	const findCommands = `$i = 0
		foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
			$errors = $null
			$tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
			$isZap = { $args[0] -is [Management.Automation.Language.CommandAst] -and
				$args[0].GetCommandName() -eq 'zap' }
			if (-not $errors -and $tree.Find($isZap, $true)) { $i }
			$i++
		}`
	scripts := randomTexts(20_000, slices.Concat(strings.Split("'\"`(){}[];|&,.#$@-<>=!:?%*+/\\ \n", ""),
		slices.Repeat([]string{"zap ", "a ", " "}, 5), []string{
			"(zap)", "$(zap)", "{zap}", ";zap;", "\nzap\n", "$a", "${a}", "@(", "@{", "<#", "#>", "@'\n", "\n'@",
			"@\"\n", "\n\"@", "--%", "1", " -a", "::", "..", "2>&1", "[int]", "&&", "return ", "if(1)", "switch(1)",
			"in ", "''", "`\n", "function ", "try{}", "Get-A ",
		}))
	input, err := json.Marshal(scripts)
	if err != nil {
		t.Fatal(err)
	}
	pwsh := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-Command", "ConvertTo-Json @(& {"+findCommands+"})")
	pwsh.Stdin, pwsh.Env = bytes.NewReader(input), append(pwsh.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1")
	output, err := pwsh.Output()
	var running []int
	if err != nil || json.Unmarshal(output, &running) != nil || len(running) == 0 {
		t.Fatalf("pwsh printed %.200q: %v", output, err)
	}
	table := loadedTable(t)
	for _, i := range running {
		if !mayRun(table.AnalyzePowerShell(scripts[i], Place{}), "zap") {
			t.Errorf("missed zap in %q", scripts[i])
		}
	}
	t.Logf("%d scripts hold the command", len(running))
}

// In its sandbox, GNU sed refuses a script that has e, r or w. These have no r or w.
func TestAgreesWithSed(t *testing.T) {
	refusal := func(script string) string {
		sed := exec.CommandContext(t.Context(), "sed", "--sandbox", "-n", "-e", script, "/dev/null")
		sed.Env = append(sed.Environ(), "LC_ALL=C")
		output, _ := sed.CombinedOutput()
		return string(output)
	}
	const refused = "disabled in sandbox mode"
	if !strings.Contains(refusal("e"), refused) {
		need.Missing(t, "sed is not GNU sed")
	}
	table, running := loadedTable(t), 0
	for _, script := range randomTexts(1000, []string{
		"e zap\n", "e zap\n", "s/a/b/e;", "s/e/e/", "s|[|]|e|", "/e/", "/[/]e/", `\,e,`, "y/e/[/;", ";", ";", "\n",
		" ", "1", "$!", "p", "{p}", "a e", `i\`, ":e ", "be;", "#", "g", "I",
	}) {
		found, message := mayRun(table.Analyze("sed -e "+Quote(script)), "zap"), refusal(script)
		if strings.Contains(message, refused) {
			running++
		}
		if found && message == "" || !found && strings.Contains(message, refused) {
			t.Errorf("%q: found a command: %t, but sed says %q", script, found, message)
		}
	}
	if running == 0 {
		t.Error("no script runs a command")
	}
}

func FuzzOtherLanguages(f *testing.F) {
	for _, seed := range []string{
		`if ($a) { ri "$(b)" } | % { @{c = 1} }`, `for %i in ('a') do @b ^& c`, "1{s/[/]/b/e}",
	} {
		f.Add(seed)
	}
	table := loadedTable(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, script := range []*Script{
			table.AnalyzePowerShell("zap;"+text, Place{}),
			table.AnalyzeArgv([]string{"cmd", "/c", "zap&" + text}, Place{}),
			table.AnalyzeArgv([]string{"sed", "e zap\n" + text}, Place{}),
		} {
			if !mayRun(script, "zap") {
				t.Errorf("%q hides the command before it", text)
			}
		}
	})
}
