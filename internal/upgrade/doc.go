// Package upgrade has only tests. They open the databases and journals that
// each release wrote, which are in testdata. See docs/reliability.md.
package upgrade
