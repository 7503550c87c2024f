package store

import "os"

// A seal tells a SQLite file that pdp has closed, and nobody has touched since, from one that was put back.
// It is a file beside the database that holds the database's fingerprint, which no copy keeps.
type seal struct {
	database string
	// intact is set if the seal fitted when the database was opened.
	intact bool
	// vouched is set once a replica has started on the database, and so has ended what a restore revived.
	vouched bool
}

func (s *seal) path() string { return s.database + "-seal" }

// check must come before the database is opened, which changes its fingerprint.
func (s *seal) check() {
	saved, err := os.ReadFile(s.path())
	_, logErr := os.Stat(s.database + "-wal")
	s.intact = err == nil && len(saved) > 0 && string(saved) == fingerprint(s.database) && os.IsNotExist(logErr)
}

// renew must come after the database is closed. If it fails, the next start is taken for a restore.
func (s *seal) renew() {
	if s.vouched {
		_ = os.WriteFile(s.path(), []byte(fingerprint(s.database)), 0o600)
	}
}
