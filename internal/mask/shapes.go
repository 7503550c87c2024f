package mask

import "strings"

// shapedSecret hides a key that its own form gives away.
func (s *scanner) shapedSecret(start, end int) {
	text := s.text
	word := text[start:end]
	switch {
	case word == "KEY-----" && s.previous == "PRIVATE", word == "BLOCK-----" && strings.HasSuffix(text[:start], "PRIVATE KEY "):
		s.privateKey(end)
	case word == "ya29" && at(text, end) == '.', word == "hvs" && at(text, end) == '.':
		if tokenEnd := (wordPart | dot).skip(text, end+1); hasLongRun(text[end+1 : wordPart.skip(text, end+1)]) {
			s.hide(end+1, tokenEnd)
		} else {
			s.settled = max(s.settled, tokenEnd)
		}
	case at(text, end) == '~' && len(word) == 5 && digit.has(word[3]) && word[4] == 'Q':
		s.secretAt(start, ifRandom) // An Entra client secret.
	case len(word) >= 3 && word[:3] == "ASt" && at(text, start-1) == '+':
		s.storageKey(start - 1)
	case len(word) < minRandom:
	case strings.HasPrefix(word, "eyJ"):
		s.webToken(start, end)
	case len(word) == 84 && word[52:56] == "JQQJ": // An Azure service key.
		s.hide(start, end)
	default:
		if prefix := vendorPrefix(word); prefix != "" && hasLongRun(word[len(prefix):]) {
			s.hide(start+len(prefix), end)
		}
	}
}

// vendorPrefix stays visible, to tell which key needs replacing.
func vendorPrefix(word string) string {
	for _, prefix := range [...]string{
		"pdp_", "AKIA", "ASIA", "AIza", "GOCSPX-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
		"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-", "sk-", "sk_live_", "sk_test_", "rk_live_",
		"npm_", "pypi-", "hf_", "glsa_", "dckr_pat_",
	} {
		if word[0] == prefix[0] && strings.HasPrefix(word, prefix) {
			return prefix
		}
	}
	return ""
}

// hasLongRun tells a key from a name such as sk-prod-cluster-east.
func hasLongRun(s string) bool {
	for i := 0; i < len(s); i++ {
		end := alphanumeric.skip(s, i)
		if end-i >= minRandom {
			return true
		}
		i = end
	}
	return looksRandom(s)
}

// webToken needs three parts: one alone is encoded JSON, which a reader should see.
func (s *scanner) webToken(start, end int) {
	for range 2 {
		if at(s.text, end) != '.' || !wordPart.has(at(s.text, end+1)) {
			return
		}
		end = wordPart.skip(s.text, end+1)
	}
	s.hide(start, end)
}

// storageKey hides the Azure storage key whose "+ASt" mark is at mark.
func (s *scanner) storageKey(mark int) {
	const beforeMark = 76
	if start := mark - beforeMark; start >= 0 && (alphanumeric|base64Sign).count(s.text[start:mark]) == beforeMark {
		s.secretAt(start, ifRandom)
	}
}

// privateKey hides the lines of a PEM block one by one, and stops at the first
// that is not key material. A short last line stays, since "halt" is base64 too.
func (s *scanner) privateKey(i int) {
	const minLine = 16
	text := s.text
	for {
		i = skipLineBreaks(text, i)
		if strings.HasPrefix(text[i:], "Proc-Type: ") || strings.HasPrefix(text[i:], "DEK-Info: ") {
			i = inert.skip(text, blank.skip(text, inert.skip(text, i)))
			if at(text, i) == ',' {
				i = alphanumeric.skip(text, i+1)
			}
			continue
		}
		end := (alphanumeric | base64Sign).skip(text, i)
		line := text[i:end]
		if len(line) < minLine || upper.count(line)*8 < len(line) {
			return
		}
		for at(text, end) == '=' {
			end++
		}
		if name := line[strings.LastIndexByte(line, '/')+1:]; len(name) > 1 && upper.count(name) == 0 {
			s.hide(i, i+len(line)-len(name)-1)
		} else {
			s.hide(i, end)
		}
		i = end
	}
}

// skipLineBreaks passes over white space, also where it is written as \n.
func skipLineBreaks(text string, i int) int {
	for {
		i = (blank | newline).skip(text, i)
		escaped := backslash.skip(text, i)
		if escaped == i || at(text, escaped) != 'n' && at(text, escaped) != 'r' {
			return i
		}
		i = escaped + 1
	}
}
