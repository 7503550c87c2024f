package auth

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

const minFirstToken = 16

// CheckFirstToken refuses an admin token that is trivial to guess. It returns
// the token without the line end that secret files tend to add.
func CheckFirstToken(token string) (string, error) {
	token = strings.TrimSpace(token)
	if len(token) < minFirstToken {
		const advice = "`openssl rand -hex 24` makes a good one"
		return "", fmt.Errorf("the admin token must have at least %d characters: %s", minFirstToken, advice)
	}
	return token, nil
}

// LoadFirstToken reads the admin token saved at path, generating it on first use.
func LoadFirstToken(path string) (string, error) {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		token := secretPrefix + rand.Text()
		return token, atomicwriter.WriteFile(path, []byte(token+"\n"), 0o600)
	}
	if err != nil {
		return "", err
	}
	token, err := CheckFirstToken(string(saved))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return token, nil
}
