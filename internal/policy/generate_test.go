package policy

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes nested scripts in which every command runs. They name
// only stubs and harmless tools.
type generator struct {
	*rand.Rand
	names int
	// paths lets stubs be given paths and URLs. An edit to such a script could lead out of the scratch folder.
	paths bool
	// computes lets the script compute words, which a deny must then take for anything.
	computes bool
}

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 1)), computes: seed%2 == 0}
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func singleQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (g *generator) quote(text string) string {
	switch g.IntN(3) {
	case 0:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
	case 1:
		return "$'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(text) + "'"
	}
	return singleQuote(text)
}

func (g *generator) argv() []string {
	switch n := g.IntN(14); {
	case n >= 12 && g.paths:
		words := []string{g.pick("rm", "deploy")}
		for range 1 + g.IntN(3) {
			inside := map[string]string{"rm": g.pick("out/a", "out/b/c", "-v"), "deploy": g.pick("https://a.corp.example/a", "-v")}
			words = append(words, g.pick(inside[words[0]], inside[words[0]], inside[words[0]], g.pick(
				"a", "out/../a", "https://other.example/a.corp.example/", "https://other.example/")))
		}
		return words
	case n >= 10:
		return strings.Fields(g.pick("git status --short a", "git log --output=a", "git log --grep --output=a", "git log -n 1 main",
			"git log -- --output=a", "kubectl get pods --kubeconfig a", "kubectl get pods -n get"))
	case n < 2:
		return strings.Fields(g.pick("kubectl delete pod a", "kubectl -n prod delete pod a", "kubectl --namespace=get delete",
			"git push --force origin", "git -C repo push origin -f", "git push -uf", "rm -rf a", "rm a -f -r", "rm --recursive -vf a"))
	case n < 4:
		return strings.Fields(g.pick("kubectl -n get drain a", "git push origin", "git -C status commit", "rm -r a", "rm -- -rf", "deploy now"))
	}
	return strings.Fields(g.pick("kubectl get pods", "kubectl -n delete get pods", "kubectl get pod delete", "git status", "git -C push status -s"))
}

// compute spells a word, or its end, as something that only running the script gives.
func (g *generator) compute(word string, before *strings.Builder) string {
	cut := g.IntN(2) * g.IntN(len(word))
	start, name := word[:cut], g.name("c")
	printed := fmt.Sprintf("printf %%s %s | tr a-z A-Z | tr A-Z a-z", singleQuote(word[cut:]))
	if strings.ToLower(word) != word {
		printed = "cat <<< " + word[cut:] + " | head -1"
	}
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf(g.pick("%s$(%s)", "%s`%s`"), start, printed)
	case 1:
		fmt.Fprintf(before, g.pick("%s=$(%s); ", "read -r %s < <(%s); ", `for %s in "$(%s)"; do :; done; `), name, printed)
		return fmt.Sprintf(g.pick("%s$%s", `"%s$%s"`), start, name)
	case 2:
		fmt.Fprintf(before, "%s=x%s.y; ", name, word)
		return fmt.Sprintf(`"$(%s=${%[1]s#x}; printf %%s "${%[1]s%%.y}")"`, name)
	case 3:
		// An unset variable and a silent command vanish.
		return g.pick("${UNSET}", `"$UNSET"`, "$UNSET ", "$(true)", "$(true) ") + word
	case 4:
		return fmt.Sprintf("$(printf '%%s ' %s | tr A A)%s", singleQuote(word), g.pick("", "a", "-f", "--output=a"))
	}
	return fmt.Sprintf(`"%s$(%s)"`, start, printed)
}

// spell disguises a word, and may add to the statements that must run before.
func (g *generator) spell(word string, before *strings.Builder) string {
	if g.computes && g.IntN(5) == 0 {
		return g.compute(word, before)
	}
	cut := g.IntN(len(word))
	switch g.IntN(24) {
	case 0:
		return g.quote(word)
	case 1:
		return word[:cut] + g.quote(word[cut:])
	case 2:
		return word[:cut] + `\` + word[cut:]
	case 3:
		return fmt.Sprintf(`%s$'\x%x'%s`, word[:cut], word[cut], word[cut+1:])
	case 4:
		return word[:cut] + "\\\n" + word[cut:]
	case 5:
		name := g.name("v")
		fmt.Fprintf(before, g.pick("%[1]s=%[2]s; ", "%[1]s=other; %[1]s=%[2]s; ", "export %[1]s=%[2]s; ", "%[1]s=%[2]s; (%[1]s=delete); "), name, word)
		return fmt.Sprintf(g.pick("$%s", `"$%s"`, "${%s}", "${%s:-other}"), name)
	case 6:
		name := g.name("v")
		fmt.Fprintf(before, "%[1]s=%[2]s; %[1]s+=%[3]s; ", name, word[:cut], word[cut:])
		return "$" + name
	}
	return word
}

func (g *generator) simple() string {
	argv := g.argv()
	switch name := g.name("a"); g.IntN(24) {
	case 0:
		return fmt.Sprintf(`%s=(%s); "${%[1]s[@]}"`, name, strings.Join(argv, " "))
	case 1:
		return fmt.Sprintf(`%s=%s; $%[1]s`, name, g.quote(strings.Join(argv, " ")))
	case 2:
		return fmt.Sprintf(`%s() { %s "$@"; }; %[1]s %[3]s`, name, argv[0], strings.Join(argv[1:], " "))
	case 3:
		return "{" + strings.Join(argv, ",") + "}"
	case 4:
		return fmt.Sprintf(`for %s in %s; do "$%[1]s" %[3]s; done`, name, argv[0], strings.Join(argv[1:], " "))
	case 5:
		return fmt.Sprintf(`sh -c '%s "$@"' sh %s`, argv[0], strings.Join(argv[1:], " "))
	}
	if last := len(argv) - 1; g.computes && g.IntN(8) == 0 {
		return fmt.Sprintf(g.pick("printf '%%s\\n' %s | tr A A | xargs %s", "cat <<< %s | tr A A | xargs -I{} %s {}",
			`printf '%%s\n' %s | tr A A | while read -r word; do %s "$word"; done`), argv[last], strings.Join(argv[:last], " "))
	}
	var before strings.Builder
	for i, word := range argv {
		argv[i] = g.spell(word, &before)
	}
	line := strings.Join(argv, g.pick(" ", " ", "  ", "\t", " \\\n "))
	for g.IntN(4) == 0 {
		line = g.pick("env ", "env -u A CI=1 ", "timeout 9 ", "timeout -s KILL 9 ", "nice -n 1 ", "nohup ", "stdbuf -oL ") + line
	}
	forms := []string{"%s", "%s", "%s", "%s", "command %s", "CI=1 %s", "%s 2>&1", "2>&1 %s", "time %s", "(exec %s)",
		"echo a | xargs %s", "echo a | xargs -I{} %s {}", `find . -maxdepth 0 -exec %s \;`}
	return before.String() + fmt.Sprintf(g.pick(forms...), line)
}

// data mentions a script without running it.
func (g *generator) data(script string) string {
	switch end := g.name("END"); g.IntN(5) {
	case 0:
		return "true # " + strings.ReplaceAll(script, "\n", " ") + g.pick("\n", " \\\n") + "true"
	case 1:
		return fmt.Sprintf("cat <<%s\n%s\n%s\ntrue", fmt.Sprintf(g.pick("'%s'", `"%s"`, `\%s`), end), script, end)
	case 2:
		return g.name("d") + "=" + g.quote(script)
	case 3:
		return "git status " + g.quote(script)
	}
	return "echo " + g.quote(script) + " | head -1"
}

func (g *generator) script(depth int) string {
	if depth == 0 {
		return g.simple()
	}
	inner := g.script(depth - 1)
	switch name := g.name("N"); g.IntN(12) {
	case 0:
		return g.data(inner)
	case 1, 2:
		return "{ " + inner + "; }" + g.pick("; ", "\n", " && ", " | ", " & ") + "{ " + g.script(depth-1) + "; }; wait"
	case 3, 4:
		return fmt.Sprintf(g.pick("bash -c %s", "bash -ec %s", "eval %s", "bash <<< %s", "printf '%%s\\n' %s | bash", "(trap %s EXIT)",
			"env timeout 9 bash -c %s", "echo a | xargs bash -c %s"), g.quote(inner))
	case 5:
		return fmt.Sprintf(g.pick("bash <<'%[1]s'\n%[2]s\n%[1]s\ntrue", "cat <<%[1]s\n$( %[2]s )\n%[1]s\ntrue", "%[1]s() { %[2]s; }; %[1]s",
			"%[1]s=$( %[2]s )", `echo "${%[1]s:-$( %[2]s )}"`, "for %[1]s in 1 2; do %[2]s; done"), name, inner)
	case 6:
		return "echo `" + strings.NewReplacer(`\`, `\\`, "`", "\\`", "$", `\$`).Replace(inner) + "`"
	}
	return fmt.Sprintf(g.pick("( %s )", "{ %s; }", "! { %s; }", "if true; then %s; fi", "if false; then :; else %s; fi", "if %s; then :; fi",
		"while true; do %s; break; done", "case a in b) ;; a) %s;; esac", "false || { %s; }", `echo "$( %s )"`, "cat <( %s )",
		"[[ -n $( %s ) ]]; true", "echo a | while read -r; do %s; done"), inner)
}

// mangle makes a few small edits, to reach the corners where parsers disagree.
func (g *generator) mangle(script string) string {
	for range 1 + g.IntN(3) {
		at := g.IntN(len(script))
		if g.IntN(4) == 0 {
			script = script[:at] + " " + script[at+1:]
		} else {
			script = script[:at] + g.pick("'", `"`, "`", `\`, `\\`, "\\\n", "\n", "#", " #", ";", " ", "$", "(", ")", "{", "}", "\t", "\r", "''", "$'", "!", "=") + script[at:]
		}
	}
	return script
}
