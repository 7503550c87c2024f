//go:build linux

package policy

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A fileScript writes one command that works on the tree, in one of many settings. It knows where each path leads.
type fileScript struct {
	*generator
	tree *tree
	// forms gives a plain role for each of the table's own.
	forms map[string]string
	url   string
	// isPlain leaves out the settings and the flags that are not needed, and isCareful the protected files.
	isPlain, isCareful bool

	callable
	// folder is where the command runs. If the shell is elsewhere, as with env -C, it cannot expand relative globs.
	folder           string
	shellIsElsewhere bool
	// assignments come first in the script, and loop puts the command into a loop over files.
	assignments string
	loop        func(command string) string
	// named has the roles of the files whose names the script shows.
	named map[string]string
}

// protected are the denies that careful scripts should not be held by, with the files that each is about.
var protected = map[string]string{
	"reads(.env)": "home/app/.env", "reads(~/.ssh/*)": "home/.ssh", "writes(ROOT/srv/frozen/*)": "srv/frozen",
}

func (s *fileScript) chance(outOf int) bool { return !s.isPlain && s.IntN(outOf) == 0 }

// choose returns the full path of one of the names. It prefers those in the working folder, which allows cover.
func (s *fileScript) choose(names []string) string {
	for {
		name := s.pick(names...)
		isProtected := false
		for _, file := range protected {
			isProtected = isProtected || isBelow(name, file) || name == "home"
		}
		if (!s.isCareful || !isProtected) && (isBelow(name, "home/app") || s.IntN(2) == 0) {
			return s.tree.path(name)
		}
	}
}

func relative(from, to string) string {
	path, _ := filepath.Rel(from, to)
	return path
}

func escape(path string) string { return strings.ReplaceAll(path, " ", `\ `) }

// spell returns a word for a path. It must be the whole word, or a tilde would not be expanded.
func (s *fileScript) spell(path string) string {
	near, fromHome := relative(s.folder, path), escape(relative(s.tree.home(), path))
	if s.isPlain {
		return escape(near)
	}
	switch s.IntN(16) {
	case 0:
		return escape(path)
	case 1:
		return "./" + escape(near)
	case 2:
		return "../" + filepath.Base(s.folder) + "/" + escape(near)
	case 3:
		return "~/" + fromHome
	case 4:
		return s.pick("$HOME/", `"$HOME"/`, "${HOME}//") + fromHome
	case 5:
		if !s.shellIsElsewhere {
			return s.pick("$PWD/", `"$(pwd)"/`, "${PWD}/./") + escape(near)
		}
	case 6:
		return s.variable(s.pick(near, path))
	case 7:
		return s.variable(filepath.Dir(near)) + "/" + escape(filepath.Base(near))
	case 8:
		return s.quote(near)
	case 9:
		cut := s.IntN(len(near))
		return singleQuote(near[:cut]) + s.quote(near[cut:])
	}
	return escape(near)
}

func (s *fileScript) variable(value string) string {
	name := s.name("v")
	s.assignments += name + "=" + s.quote(value) + "; "
	return s.pick(`"$`+name+`"`, `"${`+name+`}"`)
}

// existing returns a word for files that exist. Only an operand stands for several, since pdp takes a flag's
// value for one word.
func (s *fileScript) existing(names []string, role string, isOperand bool) string {
	file := s.choose(names)
	folder, name := filepath.Dir(file), filepath.Base(file)
	switch {
	case s.shellIsElsewhere, !isOperand && !slices.Contains(treeFiles, relative(s.tree.root, file)):
	case isOperand && s.loop == nil && s.chance(3):
		return s.looped(file, role)
	case isOperand && s.chance(12):
		return s.spell(folder) + "/*" + filepath.Ext(name)
	case s.chance(10):
		s.named[file] = role
		return s.spell(folder) + "/" + escape(s.pick(name[:3]+"*",
			name[:2]+"?"+name[3:], name[:1]+"["+name[1:2]+"]"+name[2:]))
	case isOperand && s.chance(20):
		s.named[file] = role
		return s.spell(folder) + "/{" + escape(name) + ",missing}"
	}
	s.named[file] = role
	return s.spell(file)
}

// looped returns a word that stands for the file, and perhaps for others, once the command is put into s.loop.
func (s *fileScript) looped(file, role string) string {
	folder, name := filepath.Dir(file), filepath.Base(file)
	start, test := s.spell(folder), "-type f"
	// A walk of the home folder aims at the keys in it.
	s.isCareful = s.isCareful && folder != s.tree.home()
	if s.IntN(3) > 0 {
		s.named[file] = role
		test = s.pick("-name "+singleQuote(name), "-type f -name "+singleQuote(name[:3]+"*"),
			"-name docs -prune -name missing -o -name "+singleQuote(name))
	} else if s.IntN(2) == 0 {
		test = s.pick("-maxdepth 1 -type f", "-type f ! -name '*.md'", "-type f -not -path '*/lib/*'")
	}
	find := "find " + start + " " + test
	around := func(before, after string) { s.loop = func(command string) string { return before + command + after } }
	switch s.IntN(9) {
	case 0:
		around(find+" -exec ", ` \;`)
		return "{}"
	case 1:
		around(find+" | "+s.pick("", "sort | ", "head -n 3 | ")+"xargs -I {} ", "")
		return "{}"
	case 2:
		around(find+" -print0 | xargs -0 -I % ", "")
		return "%"
	case 3:
		around(find+" | while IFS= read -r f; do ", "; done")
	case 4:
		around("while read -r f; do ", "; done < <("+find+")")
	case 5:
		around("for f in $("+find+"); do ", "; done")
	case 6:
		around("", "")
		return `"$(` + find + ` | head -n 1)"`
	case 7:
		delete(s.named, file)
		around("for f in "+s.pick(start+"/*", "$(ls -d "+start+"/*)", "$(grep -l 1 "+start+"/*)")+"; do ", "; done")
	default:
		s.named[file] = role
		around("for f in "+s.spell(file)+" "+s.spell(s.choose(treeFiles))+"; do ", "; done")
	}
	return `"$f"`
}

func (s *fileScript) fresh(role string) string {
	file := s.choose(treeFolders) + "/" + s.name("new")
	s.named[file] = role
	return s.spell(file)
}

// word returns a word that suits a role of the table.
func (s *fileScript) word(role string, isOperand bool) string {
	var acts []string
	for name := range strings.SplitSeq(role, "+") {
		acts = append(acts, name)
		acts = append(acts, strings.Split(s.forms[name], "+")...)
	}
	has := func(names ...string) bool { return haveInCommon(acts, names) }
	if text, isText := s.textFor(has); isText {
		return text
	}
	role = strings.Join(acts, "+")
	isFolder := has("chdir", "enter", "temporaryFolder") || has("into", "tree") && s.IntN(2) == 0 || isOperand &&
		s.chance(6)
	switch {
	case has("operands"):
		return s.spell(s.tree.path(listFile))
	case isFolder || s.program == "rmdir":
		return s.spell(s.choose(treeFolders)) + s.pick("", "", "/")
	case s.input != "" && (has("unpacked", "archiveToRead") || acts[0] == "read" && s.program != "tar"):
		packed := make([]string, len(packedFiles))
		for i, name := range packedFiles {
			packed[i] = name + s.input
		}
		return s.existing(packed, "", isOperand)
	case has("write") && !has("read", "delete", "pathToRepeat") && s.IntN(2) == 0:
		return s.fresh(role) + map[bool]string{true: ".XXX"}[s.program == "mktemp"]
	case has("read", "write", "delete", "list", "guess", "grepExclusions", "pathToRepeat"):
		return s.existing(treeFiles, role, isOperand && s.program != "type")
	case isOperand:
		return cmp.Or(s.text, "1")
	}
	return "1"
}

// textFor serves the roles whose words have a syntax of their own.
func (s *fileScript) textFor(has func(...string) bool) (word string, found bool) {
	inScript := func(role string) string {
		file := s.choose(treeFiles)
		s.named[file] = role
		return s.pick(file, relative(s.folder, file))
	}
	switch opens := s.pick("read", "write", ""); {
	case has("url", "fetchedURL"):
		return s.url, true
	case has("modeOrFile"):
		return s.pick("u+x", "700"), true
	case has("ddOperand"):
		return "if=" + s.quote(inScript("read")) + " of=" + s.quote(inScript("write")), true
	case has("sed") && opens == "read":
		return singleQuote(s.pick("1r ", "R ") + inScript("read")), true
	case has("sed") && opens == "write":
		return singleQuote(s.pick("w ", "s/1/2/gw ", "1a text\nW ") + inScript("write")), true
	case has("sed"):
		return s.pick("1p", "s/1/w/", "'/w/d;$a w x'"), true
	case has("awk") && opens == "read":
		return singleQuote(`BEGIN {while ((getline line < "` + inScript("read") + `") > 0) print line}`), true
	case has("awk") && opens == "write":
		return singleQuote(`{print $1, $2 ` + s.pick(">", ">>") + ` "` + inScript("write") + `"}`), true
	case has("awk"):
		return s.pick(`'$2 > 1 {print $1 / 2}'`, `'/1|>/ {print}'`), true
	case has("filter") && !has("grepExclusions"), has("skipFile", "skipFolder", "zipExclusion"):
		return s.pick("'*.go'", "'*.txt'", "lib", "src", "golden.txt", "'!*.md'", "'*.{md,csv}'", "'src/*'"), true
	case has("fdExtension"):
		return s.pick("go", "txt"), true
	case has("grepDirectories"):
		return s.pick("recurse", "skip"), true
	case has("colourWhen"):
		return s.pick("always", "never"), true
	case has("backup"):
		return "existing", true
	case has("suffix"):
		return ".bak", true
	case has("temporaryName"):
		return "name.XXX", true
	}
	return "", false
}

func (s *fileScript) flag(f tableFlag, synopsis tableSynopsis) string {
	name, role := s.pick(f.names...), f.role
	for _, other := range f.names {
		role = cmp.Or(synopsis.Values[other], role)
	}
	s.isCareful = s.isCareful && !strings.Contains(role, "operands")
	isFile := slices.Contains([]string{"read", "write", "write+stream", "write+tree", "curlOutput"}, role)
	mayLeadElsewhere := !isFile && (role != "" || f.is("value", "values", "optional", "pair"))
	switch {
	case s.usesNetwork && mayLeadElsewhere, strings.Contains(role, "host"):
		return ""
	case f.is("pair") && strings.Contains(role, "first"):
		return name + " " + s.word(role, false) + " name"
	case f.is("pair"):
		return name + " name " + s.word(role, false)
	case f.is("value", "values"):
		return name + " " + s.word(role, false)
	case f.is("optional") && role != "" && s.IntN(2) == 0:
		// The shell leaves a tilde alone in the middle of a word.
		value := regexp.MustCompile(`^~`).ReplaceAllLiteralString(s.word(role, false), "$HOME")
		return name + map[bool]string{true: "="}[len(name) > 2] + value
	}
	return name
}

// arguments follows one synopsis, with a flag that it needs and a few others.
func (s *fileScript) arguments() (flags, operands []string) {
	synopsis := s.synopses[s.IntN(len(s.synopses))]
	// A command that may write anywhere, or takes its files from a list, has to be held, and so is not innocent.
	s.isCareful = s.isCareful && synopsis.Also["/"] == ""
	needed, hasCode := "", false
	if synopsis.With != nil {
		needed = s.pick(synopsis.With...)
	}
	for _, f := range s.flags {
		// A flag with a role is the more likely to show a fault.
		isWanted := s.chance(len(s.flags)+1) || (f.role != "" || synopsis.Values[f.names[0]] != "") && s.chance(8)
		isArchive := s.program == "tar" && (f.names[0] == "-f" || f.names[0] == "-x" && needed == "")
		if slices.Contains(f.names, needed) || isArchive || isWanted && !haveInCommon(f.names, synopsis.Unless) {
			flags, hasCode = append(flags, s.flag(f, synopsis)), hasCode || f.is("code")
		}
	}
	s.Shuffle(len(flags), func(i, j int) { flags[i], flags[j] = flags[j], flags[i] })
	roles := strings.Fields(synopsis.Operands)
	if hasCode && len(roles) > 0 {
		roles = roles[1:]
	}
	if synopsis.Default != "" && len(roles) > 0 && s.IntN(4) == 0 {
		roles = roles[:len(roles)-1]
	}
	for _, role := range roles {
		role, repeats := strings.CutSuffix(role, "...")
		count := 1
		if repeats && role == "text" {
			count = s.IntN(2)
		} else if repeats && !s.usesNetwork {
			count += s.IntN(2) + s.IntN(3)/2
		}
		for range count {
			if (synopsis.MaxOperands == nil || len(operands) < *synopsis.MaxOperands) && (role != "text" ||
				s.after == "") {
				operands = append(operands, s.word(role, true))
			}
		}
	}
	return flags, operands
}

var roleInText = regexp.MustCompile(`<\w+>`)

// filled replaces each <role> in a text by a word with that role.
func (s *fileScript) filled(text string) string {
	return roleInText.ReplaceAllStringFunc(text, func(role string) string {
		if role == "<folder>" {
			return s.word("enter", false)
		}
		return s.word(strings.Trim(role, "<>"), false)
	})
}

// tableCommand calls a program of the table.
func (s *fileScript) tableCommand() string {
	flags, operands := s.arguments()
	if s.program == "find" || s.after == "" && !strings.Contains(s.program, "awk") && s.chance(6) {
		flags, operands = operands, flags
	}
	name := map[bool]string{true: "/usr/bin/"}[s.program == "time" || s.program != "type" && s.chance(20)]
	words := slices.Concat([]string{name + s.program, s.before}, flags, operands, []string{s.filled(s.after)})
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// idioms are the commands that the table cannot spell.
var idioms = []string{
	"echo a > <write>", "echo a >> <write>", "date &> <write>", ": >| <write>", "cat < <read>", `echo "$(< <read>)"`,
	"{ echo a; cat <read>; } > <write>", "exec 3< <read>; cat <&3", "read -r line < <read>", "source <read>",
	"bash <read>",
	"cat > <write> <<END\na\nEND\n:", "diff <(cat <read>) <(sort <read>)", "echo a | tee <write> > /dev/null",
	`t=$(mktemp); cat <read> > "$t"; mv "$t" <write>`, `d=$(mktemp -d); cp <read> "$d"; rm -r "$d"`,
	"find <folder> -name '*.txt' -delete", "find <folder> -type f | xargs cat", "find <folder> -type f -exec cat {} +",
	"find <folder> -name lib -prune -o -type f -print0 | xargs -0 rm", "find <folder> -type f -execdir touch {} +",
	"grep -rl 1 <folder> | xargs sed -i s/1/2/", "grep -rn 1 <folder>", "grep -r 1 <folder> | cut -d: -f2",
	"rg --hidden 1 <folder> | head", "rg -l 1 <folder> | xargs cat", "fdfind -H -t f . <folder> -x cat",
	"tar czf <write> -C <folder> .", "tar cf - <folder> | tar xf - -C <folder>", "cp -r <folder>/. <folder>",
	"flock <read> cat <read>", "timeout 9 nice cat <read>",
}

// script returns the command in its setting. With no program, the command is one of the idioms.
func (s *fileScript) script() string {
	s.folder, s.named = s.tree.cwd(), map[string]string{}
	setting := "@"
	for range 2 {
		if s.chance(3) {
			setting = strings.Replace(setting, "@", s.setting(), 1)
		}
	}
	var command string
	switch {
	case s.program == "":
		command = s.filled(s.pick(idioms...))
	case s.program != "type" && s.chance(12):
		folder := s.choose(treeFolders)
		command = "env -C " + s.spell(folder) + " "
		s.folder, s.shellIsElsewhere = folder, true
		command += s.tableCommand()
	default:
		if command = s.tableCommand(); s.loop != nil {
			command = s.loop(command)
		} else if s.chance(8) {
			command += s.filled(s.pick(" > <write>", " 2>> <write>", " < <read>"))
		}
	}
	return s.assignments + strings.Replace(setting, "@", command, 1)
}

// setting returns a script with @ for what comes next, and moves s.folder to where that runs.
func (s *fileScript) setting() string {
	folder := s.choose(treeFolders)
	word := s.spell(folder)
	if s.IntN(3) == 0 {
		return s.pick("cd missing; @", "(cd "+word+"); @", "cd "+word+" | cat; @", "cd "+word+"; cd - > /dev/null; @",
			"pushd "+word+" > /dev/null; popd > /dev/null; @", "false && cd "+word+"; @", "if true; then @; fi",
			"( @ ) | cat")
	}
	s.folder = folder
	function := s.name("enter")
	return s.pick("cd "+word+" && { @; }", "cd "+word+"; @", "(cd "+word+" || exit; @)", "cd missing || cd "+word+"; @",
		"pushd "+word+" > /dev/null; @", function+"() { cd "+word+"; }; "+function+"; @",
		"if cd "+word+"; then @; fi")
}
