package mask

import (
	"regexp"
	"strings"

	"pdp/internal/policy/shell"
)

// A form is a secret that its own shape gives away. The expression's groups are hidden.
type form struct {
	expression *regexp.Regexp
	// back is how far before the telling word the expression starts.
	back int
	// generated marks text that is hidden only if it looks random, and then also where it could name a program or a file.
	generated bool
}

func newForm(expression string, back int, generated bool) *form {
	return &form{regexp.MustCompile("^(?:" + expression + ")"), back, generated}
}

// vendors are prefixes of keys. They stay visible, to tell which key needs replacing.
const vendors = "pdp_ AKIA ASIA AIza GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- xoxb- xoxp- xoxa- " +
	"xoxr- xoxs- xoxe- xapp- sk- sk_live_ sk_test_ rk_live_ whsec_ npm_ pypi- hf_ glsa_ dckr_pat_ dop_v1_ shpat_ " +
	"lin_api_ AGE-SECRET-KEY- glptt- ops_ ATATT3 PMAK- sntrys_ sntryu_ shpss_ dapi LTAI"

const (
	notInURL = `\s"'<>` + "`"
	// password is not all digits before a slash, as a port would be.
	password = `(\d+|\d*[^\d/?#` + notInURL + `][^` + notInURL + `]*?)`
)

var (
	vendorKey        = newForm(`(?:`+strings.ReplaceAll(vendors, " ", "|")+`)([\w-]{16,})|(eyJ[\w-]+\.[\w-]+\.[\w-]+)|(\w{52}JQQJ\w{28})`, 0, true)
	dottedKey        = newForm(`(?:ya29|hvs|hvb|SG)\.([\w.-]{16,})|([\w.~-]{3}\dQ~[\w.~-]{30,})`, 0, true)
	storageKey       = newForm(`([\w+/]{76}\+ASt[\w+/]{6}==)`, 77, true)
	keyLine          = newForm(`(?:\s|\\+[nr]|(?:Proc-Type|DEK-Info): [\w,-]+)*([A-Za-z0-9+/]{16,}=*)`, 0, true)
	privateKey       = newForm(`(?:KEY|BLOCK)-----`, 0, true)
	urlLogin         = newForm(`[\w-]+://(?:[^:/@`+notInURL+`]*:(\d+|\d*[^\d/?#`+notInURL+`][^@`+notInURL+`]*(?:@[^/?#@;&|`+notInURL+`]*)*)|(\w{20,}))@`, 0, false)
	databaseLogin    = newForm(`(?:thin:|sqlplus +(?:-\w+ +)*)\w+/`+password+`@|[\w-]+:`+password+`@(?:tcp|unix)\(`, 0, false)
	anyWebhook       = newForm(`(?:web)?hooks?/(?:[\w-]{1,19}/)*([\w-]{20,})|code=([\w%/+-]{40,}=*)`, 0, true)
	encodedSignature = newForm(`26sig%3D((?:[\w-]|%[013-9A-F]\w|%2[^6])+)`, 0, false)
	webhook          = newForm(`(?:slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+|`+
		`office(?:365)?\.com/webhook(?:b2)?|zapier\.com/hooks/catch|pagerduty\.com/integration)/([\w@/-]+)|`+
		`telegram\.org/bot\d+:([\w-]+)`, 0, false)
)

// formAt returns the form that a word may belong to. It is far quicker than the expressions.
func formAt(text string, start, end int) *form {
	word, next := text[start:end], at(text, end)
	switch {
	case next == '.' && isAny(word, "slack", "discord", "discordapp", "office", "office365", "zapier", "pagerduty", "telegram"):
		return webhook
	case next == '.' && (word == "ya29" || word == "hvs" || word == "hvb" || word == "SG"), next == '~' && strings.HasSuffix(word, "Q"):
		return dottedKey
	case next == ':' && strings.HasPrefix(text[end:], "://") && strings.Contains(field(text, end), "@"):
		return urlLogin
	case word == "thin", word == "sqlplus", next == ':' && strings.Contains(field(text, end), "@"):
		return databaseLogin
	case at(text, start-1) == '/' && next == '/' && isAny(word, "hook", "hooks", "webhook", "webhooks"), word == "code" && next == '=':
		return anyWebhook
	case word == "26sig":
		return encodedSignature
	case word == "KEY-----" || word == "BLOCK-----":
		if strings.Contains(text[max(0, start-12):start], "PRIVATE ") {
			return privateKey
		}
	case at(text, start-1) == '+' && strings.HasPrefix(word, "ASt") && at(text, start+9) == '=' && start >= storageKey.back:
		return storageKey
	case len(word) >= 16 && (strings.HasPrefix(word, "eyJ") && next == '.' || len(word) == 84 || hasVendorPrefix(word)):
		return vendorKey
	}
	return nil
}

// field returns the text from i to the next blank or double quote, as far as a login can reach.
func field(text string, i int) string {
	text = text[i:min(len(text), i+512)]
	for _, end := range [...]byte{'"', ' ', '\n'} {
		if i := strings.IndexByte(text, end); i >= 0 {
			text = text[:i]
		}
	}
	return text
}

var vendorPrefixes = strings.Fields(vendors)

func hasVendorPrefix(word string) bool {
	for _, prefix := range vendorPrefixes {
		if prefix[0] == word[0] && strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}

func (f *finder) hideForm(shape *form, start int) {
	end := f.hideMatch(shape, start-shape.back)
	for shape == privateKey && end > 0 {
		end = f.hideMatch(keyLine, end)
	}
}

// hideMatch returns where the match ends, or zero if there is none.
func (f *finder) hideMatch(shape *form, from int) int {
	const maxLength = 8 << 10
	text := f.text[from:min(len(f.text), from+maxLength)]
	if !shape.generated {
		text = text[:min(len(text), len("sqlplus -s -l ")+len(field(text, min(len(text), len("sqlplus -s -l ")))))]
	}
	match := shape.expression.FindStringSubmatchIndex(text)
	if match == nil {
		if shape == databaseLogin || shape == urlLogin {
			f.read = max(f.read, from+len(field(text, 0))-128)
		}
		return 0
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
			if slash := strings.LastIndexByte(f.text[start:end], '/'); slash > 0 && readsAsCommand(f.text[start+slash+1:end]) {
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
