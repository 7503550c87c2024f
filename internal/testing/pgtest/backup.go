package pgtest

import (
	"bytes"
	"strings"
)

// Dump backs a database up as docs/operations.md says.
func (c *Cluster) Dump(url string) []byte {
	c.t.Helper()
	var log strings.Builder
	command := c.command("pg_dump", "--format=custom", "--dbname="+url)
	command.Stderr = &log
	dump, err := command.Output()
	if err != nil {
		c.t.Fatalf("pg_dump: %v\n%s", err, log.String())
	}
	return dump
}

// Restore puts a backup in a database's place. It tries again if it loses a deadlock with a client.
func (c *Cluster) Restore(url string, dump []byte) {
	c.t.Helper()
	for tries := 10; ; tries-- {
		command := c.command("pg_restore", "--clean", "--if-exists", "--single-transaction", "--dbname="+url)
		command.Stdin = bytes.NewReader(dump)
		output, err := command.CombinedOutput()
		if err == nil {
			return
		}
		if tries == 0 || !bytes.Contains(output, []byte("deadlock")) {
			c.t.Fatalf("pg_restore: %v\n%s", err, output)
		}
		c.t.Log("pg_restore lost a deadlock")
	}
}

// Snapshot copies the cluster's files, and returns a function that puts them back. Both restart the cluster.
func (c *Cluster) Snapshot() (putBack func()) {
	c.t.Helper()
	whileStopped := func(script string) {
		c.Stop()
		if output, err := c.command("/bin/sh", "-c", script).CombinedOutput(); err != nil {
			c.t.Fatalf("%s: %v\n%s", script, err, output)
		}
		c.Start()
	}
	whileStopped("cp -Rp data snapshot")
	return func() { whileStopped("rm -r data && mv snapshot data") }
}
