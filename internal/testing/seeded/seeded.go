// Package seeded makes a package's property tests quick, and the same on every run.
package seeded

import (
	"flag"
	"log"
)

// Properties sets the defaults of rapid's flags. Call it in TestMain; the command line can still give others.
func Properties() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
}
