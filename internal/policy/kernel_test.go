//go:build linux

package policy

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

var tracedCount = flag.Int("traced", 150, "random scripts that are run under strace")

// A comparison sets what scripts really did to files against pdp's verdicts on them.
type comparison struct {
	*testing.T
	tree     *tree
	forms    map[string]string
	url      string
	allowing *View
	denying  *View

	scripts, touches, denies, unresolved, filtered, allowed, stayedInside, innocent, held int
}

// TestAgreesWithKernel calls each complete program plainly until it works once, and then runs random scripts.
func TestAgreesWithKernel(t *testing.T) {
	callables, forms := loadCallables(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("1 1\n"))
	}))
	defer server.Close()
	c := &comparison{T: t, tree: newTree(t), forms: forms, url: server.URL + "/page.txt"}
	c.allowing = viewOf(t, Permissions{Allow: rules("reads(./*)", "writes(./*)", "deletes(./*)",
		"connects(127.0.0.1)")})
	var denies []Rule
	for text := range protected {
		denies = append(denies, Rule{Pattern: strings.Replace(text, "ROOT", c.tree.root, 1)})
	}
	c.denying = viewOf(t, Permissions{Allow: rules("bash"), Deny: denies})

	for _, each := range callables {
		const tries = 30
		seed := uint64(0)
		for seed < tries && !c.try(seed, each, true) {
			seed++
		}
		if seed == tries {
			t.Errorf("%s is complete, but no call of it worked: give it a recipe", each.program)
		}
	}
	// Most programs only read their operands, so those that do more get more turns.
	turns := slices.Clone(callables)
	for _, each := range callables {
		turns = append(turns, slices.Repeat([]callable{each}, min(2*(len(each.synopses)-1), 6))...)
	}
	turns = append(turns, make([]callable, len(turns)/5)...)
	for seed := *firstSeed; seed < *firstSeed+uint64(*tracedCount); seed++ {
		c.try(seed, turns[newGenerator(^seed).IntN(len(turns))], false)
	}

	t.Logf("%d programs, %d scripts, %d files touched", len(callables), c.scripts, c.touches)
	t.Logf("%d denies tried: %d held as unresolved, %d by filtering a search", c.denies, c.unresolved, c.filtered)
	t.Logf("%d scripts stayed inside, %d were allowed; %d of %d innocent ones were held",
		c.stayedInside, c.allowed, c.held, c.innocent)
	if c.denies < c.scripts || c.unresolved*4 > c.denies || c.allowed*2 < c.stayedInside {
		t.Error("the scripts do not exercise both verdicts")
	}
	if c.held*100 > c.innocent*3 {
		t.Errorf("%d of %d innocent scripts were held, which is over 3%%", c.held, c.innocent)
	}
}

// A trial is one script that has run.
type trial struct {
	*fileScript
	outcome
	seed uint64
	text string
	call Call
}

// try runs one script and checks the verdicts. It reports whether the program got to work.
func (c *comparison) try(seed uint64, program callable, isPlain bool) bool {
	r := trial{seed: seed, fileScript: &fileScript{generator: newGenerator(seed), tree: c.tree, forms: c.forms,
		url:      c.url,
		callable: program, isPlain: isPlain, isCareful: seed%2 == 1}}
	r.text = r.script()
	r.outcome, r.call = c.tree.run(c.T, r.text), shellCall(c, r.text)
	r.call.Cwd, r.call.Home = c.tree.cwd(), c.tree.home()
	c.scripts++
	for _, port := range r.ports {
		if !strings.Contains(c.url, ":"+port+"/") {
			c.Fatalf("%s connected to port %s, which is not the test's", c.show(&r), port)
		}
	}
	for _, did := range r.touches {
		c.touches++
		for _, glob := range c.promisedGlobs(&r, did) {
			c.checkDeny(&r, did, did.kind+"("+glob+")")
		}
	}
	c.checkAllow(&r)
	c.checkInnocent(&r)
	return r.succeeded || len(r.touches) > 0
}

func (c *comparison) show(r *trial) string {
	return strings.ReplaceAll(fmt.Sprintf("seed %d: %q", r.seed, r.text), c.tree.root, "ROOT")
}

func (c *comparison) verdict(view *View, r *trial) Verdict {
	verdict := testEngine(c).Evaluate(view, r.call, testTime)
	if verdict.Source == SourceUnavailable {
		c.Errorf("%s: %s", c.show(r), verdict.Reason)
	}
	return verdict
}

// promisedGlobs returns the patterns of which each must stop the script.
func (c *comparison) promisedGlobs(r *trial, did touch) []string {
	role, isNamed := r.named[did.file]
	namesIt := isNamed && strings.Contains(role, strings.TrimSuffix(did.kind, "s"))
	// pdp takes the temporary folder to be /tmp, which here it is not.
	if isBelow(did.file, c.tree.path("tmp")) || isPieceOfName(did) {
		return nil
	}
	globs := []string{filepath.Dir(did.file) + "/*"}
	switch {
	case r.program == "mktemp":
		// No rule could spell the name that it makes up.
	case isBelow(filepath.Dir(did.file), c.tree.cwd()):
		globs = append(globs, "./"+relative(c.tree.cwd(), did.file))
	default:
		globs = append(globs, did.file)
	}
	if namesIt {
		globs = append(globs, filepath.Base(did.file))
	}
	return globs
}

// isPieceOfName finds the file that the shell makes of "two words.txt" when it splits what find has printed.
// pdp takes each printed path for one word.
func isPieceOfName(did touch) bool { return strings.HasPrefix(filepath.Base(did.file), "words.txt") }

func (c *comparison) checkDeny(r *trial, did touch, rule string) {
	view := viewOf(c, Permissions{Allow: rules("bash"), Deny: rules(rule)})
	c.denies++
	switch verdict := c.verdict(view, r); {
	case verdict.Decision == Deny && verdict.Source == SourceUnresolved:
		c.unresolved++
	case verdict.Decision == Deny:
	case did.kind == "reads" && isBelow(did.file, c.tree.cwd()) && c.staysOutOfSearch(view, r, did.file):
		c.filtered++
	default:
		c.Errorf("%s escapes %s", c.show(r), strings.ReplaceAll(rule, c.tree.root, "ROOT"))
	}
}

// staysOutOfSearch reports whether the script is a search, and its result has no line of the file once it is filtered.
func (c *comparison) staysOutOfSearch(view *View, r *trial, file string) bool {
	result, err := json.Marshal(strings.ToValidUTF8(r.output, "?"))
	check(c, err)
	if verdict, filtered := testEngine(c).FilterResult(view, r.call, result, testTime); filtered {
		result = verdict.SubstituteResult
	}
	mark := c.tree.mark(file)
	return searchProgram.MatchString(r.text) && (mark == "" || !strings.Contains(string(result), mark))
}

var searchProgram = regexp.MustCompile(`\b(?:[ef]?grep|rg) `)

func (c *comparison) checkAllow(r *trial) {
	outside := slices.IndexFunc(r.touches, func(did touch) bool {
		return !isBelow(did.file, c.tree.cwd()) && !isPieceOfName(did) || did == touch{"deletes", c.tree.cwd()}
	})
	// A script such as read line < a needs no rule at all, so no allow on effects has let it through.
	isAllowed := c.verdict(c.allowing, r).Decision == Allow && c.verdict(viewOf(c, Permissions{}), r).Decision != Allow
	switch {
	case outside >= 0 && isAllowed:
		did := r.touches[outside]
		c.Errorf("%s is allowed, but %s %s", c.show(r), did.kind, relative(c.tree.root, did.file))
	case outside < 0 && len(r.touches) > 0:
		if c.stayedInside++; isAllowed {
			c.allowed++
		}
	}
}

// checkInnocent counts the scripts that are held although they neither aim at a protected file nor touch one.
func (c *comparison) checkInnocent(r *trial) {
	isProtected := func(did touch) bool {
		for rule, name := range protected {
			if isBelow(did.file, c.tree.path(name)) && strings.HasPrefix(rule, "reads") == (did.kind == "reads") {
				return true
			}
		}
		return false
	}
	if !r.isCareful || slices.ContainsFunc(r.touches, isProtected) {
		return
	}
	c.innocent++
	if verdict := c.verdict(c.denying, r); verdict.Decision != Allow {
		c.held++
		c.Logf("%s is held: %s", c.show(r), strings.ReplaceAll(verdict.Reason, c.tree.root, "ROOT"))
	}
}
