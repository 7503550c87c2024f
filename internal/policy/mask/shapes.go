package mask

import (
	"regexp"
	"slices"
	"strings"

	"pdp/internal/policy/shell"
)

// A form is a secret that its own shape gives away, such as ghp_... or https://user:password@host.
// The expression's groups are hidden.
type form struct {
	expression *regexp.Regexp
	// generated marks text that is hidden only if it looks random, and then even where it could name a file.
	generated bool
}

// generatedForm describes a key that a machine has made, and chosenForm a secret that may look like anything.
func generatedForm(expression string) *form { return &form{atStart(expression), true} }

func chosenForm(expression string) *form { return &form{atStart(expression), false} }

func atStart(expression string) *regexp.Regexp { return regexp.MustCompile("^(?:" + expression + ")") }

// vendors are prefixes of keys. They stay visible, to tell which key needs replacing.
var vendors = strings.Fields("pdp_ AKIA ASIA AIza GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- " +
	"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- sk- sk_live_ sk_test_ rk_live_ whsec_ npm_ " +
	"pypi- hf_ glsa_ dckr_pat_ dop_v1_ shpat_ lin_api_ AGE-SECRET-KEY- glptt- ops_ ATATT3 " +
	"PMAK- sntrys_ sntryu_ shpss_ dapi LTAI")

var webhookHosts = strings.Fields("slack discord discordapp office office365 zapier pagerduty telegram")

const (
	// storageKeyMarkAt is where "ASt" stands in the key of an Azure storage account.
	storageKeyMarkAt = 77

	notInURL = `\s"'<>` + "`"
	// password is not all digits before a slash, as a port would be.
	password = `(\d+|\d*[^\d/?#` + notInURL + `][^` + notInURL + `]*?)`
)

var (
	vendorKey = generatedForm(`(?:` + strings.Join(vendors, "|") + `)([\w-]{16,})|` +
		`(eyJ[\w-]+\.[\w-]+\.[\w-]+)|(\w{52}JQQJ\w{28})`)
	dottedKey  = generatedForm(`(?:ya29|hvs|hvb|SG)\.([\w.-]{16,})|([\w.~-]{3}\dQ~[\w.~-]{30,})`)
	storageKey = generatedForm(`([\w+/]{76}\+ASt[\w+/]{6}==)`)
	keyLine    = generatedForm(`(?:\s|\\+[nr]|(?:Proc-Type|DEK-Info): [\w,-]+)*([A-Za-z0-9+/]{16,}=*)`)
	privateKey = generatedForm(`(?:KEY|BLOCK)-----`)
	urlLogin   = chosenForm(`[\w-]+://(?:[^:/@` + notInURL + `]*:` +
		`(\d+|\d*[^\d/?#` + notInURL + `][^@` + notInURL + `]*(?:@[^/?#@;&|` + notInURL + `]*)*)|(\w{20,}))@`)
	databaseLogin = chosenForm(`(?:thin:|(?:sqlplus|expdp|impdp) +(?:-\w+ +)*)\w+/` + password + `(?:[@\s]|$)|` +
		`[56]432:[\w*-]+:[\w*.@-]+:([^` + notInURL + `\\]+)|` + // A line of .pgpass.
		`[\w-]+:` + password + `@(?:tcp|unix)\(`)
	// oracleClientAlone is a databaseLogin that only the name of the client gives away.
	oracleClientAlone = regexp.MustCompile(`^[a-z]+ [^@]*$`)

	anyWebhook       = generatedForm(`(?:web)?hooks?/(?:[\w-]{1,19}/)*([\w-]{20,})|code=([\w%/+-]{40,}=*)`)
	encodedSignature = chosenForm(`26sig%3D((?:[\w-]|%[013-9A-F]\w|%2[^6])+)`)
	webhook          = chosenForm(`(?:slack\.com/(?:services|workflows|triggers)|` +
		`discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+|` +
		`office(?:365)?\.com/webhook(?:b2)?|zapier\.com/hooks/catch|pagerduty\.com/integration)/([\w@/-]+)|` +
		`telegram\.org/bot\d+:([\w-]+)`)
)

// formAt returns the form that a word may belong to. It is far quicker than the expressions.
func formAt(text string, start, end int) *form {
	word, next := text[start:end], at(text, end)
	switch before := at(text, start-1); {
	case next == '.' && isAny(word, webhookHosts...):
		return webhook
	case next == '.' && slices.Contains([]string{"ya29", "hvs", "hvb", "SG"}, word):
		return dottedKey
	case next == '~' && strings.HasSuffix(word, "Q"):
		return dottedKey
	case strings.HasPrefix(text[end:], "://") && strings.Contains(field(text, end), "@"):
		return urlLogin
	case word == "thin", word == "sqlplus", word == "expdp", word == "impdp",
		before == ':' && next == ':' && (word == "5432" || word == "6432"),
		next == ':' && strings.Contains(field(text, end), "@"):
		return databaseLogin
	case before == '/' && next == '/' && isAny(word, "hook", "hooks", "webhook", "webhooks"):
		return anyWebhook
	case word == "code" && next == '=':
		return anyWebhook
	case word == "26sig":
		return encodedSignature
	case word == "KEY-----" || word == "BLOCK-----":
		if strings.Contains(text[max(0, start-12):start], "PRIVATE ") {
			return privateKey
		}
	case before == '+' && strings.HasPrefix(word, "ASt") && at(text, start+9) == '=' && start >= storageKeyMarkAt:
		return storageKey
	case len(word) >= 16 && (strings.HasPrefix(word, "eyJ") && next == '.' || len(word) == 84 || hasVendorPrefix(word)):
		return vendorKey
	}
	return nil
}

// field returns the text from i to the next blank or double quote, as far as a login can reach.
func field(text string, i int) string {
	text = text[i:min(len(text), i+512)]
	for _, end := range [...]string{`"`, " ", "\n"} {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}

func hasVendorPrefix(word string) bool {
	return slices.ContainsFunc(vendors, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

func (f *finder) hideForm(shape *form, start int) {
	if shape == storageKey {
		start -= storageKeyMarkAt
	}
	end := f.hideMatch(shape, start)
	for shape == privateKey && end > 0 {
		end = f.hideMatch(keyLine, end)
	}
}

// hideMatch returns where the match ends, or zero if there is none.
func (f *finder) hideMatch(shape *form, from int) int {
	const maxLength = 8 << 10
	text := f.text[from:min(len(f.text), from+maxLength)]
	if !shape.generated {
		// A login ends at a blank, though a few flags may stand before it.
		lead := min(len(text), len("sqlplus -s -l "))
		text = text[:lead+len(field(text, lead))]
	}
	match := shape.expression.FindStringSubmatchIndex(text)
	if match == nil {
		if shape == databaseLogin || shape == urlLogin {
			f.read = max(f.read, from+len(field(text, 0))-128)
		}
		return 0
	}
	isOperand := from > 0 && f.use(from-1) == shell.BeforeOperand && f.use(from) != shell.Target
	if shape == databaseLogin && isOperand && oracleClientAlone.MatchString(text[:match[1]]) {
		return 0 // In rm -r sqlplus src/a, these are two files.
	}
	for i := 2; i < len(match); i += 2 {
		start, end := from+match[i], from+match[i+1]
		switch {
		case match[i] < 0:
		case !shape.generated:
			f.hideAroundCommands(start, end)
		case !looksRandom(f.text[start:end]) && strings.ContainsAny(f.text[start:end], "-_/"):
			f.read = end - 1
			return 0
		default:
			// A line of a private key can also be the path of a program.
			slash := strings.LastIndexByte(f.text[start:end], '/')
			if slash > 0 && readsAsCommand(f.text[start+slash+1:end]) {
				end = start + slash
			}
			f.cover(start, end, shell.Syntax)
		}
		f.read = max(f.read, end)
	}
	return from + match[1]
}

// hideAroundCommands hides a password that a shell would take apart, as in x://a:b&c@d.
func (f *finder) hideAroundCommands(start, end int) {
	if !always.accepts("password", f.text[start:end]) {
		return
	}
	if f.Uses == nil {
		end = start + harmlessLength(f.text[start:end], operators)
	}
	for i := start; i < end; i++ {
		f.cover(i, i+1, shell.Quoting)
	}
}
