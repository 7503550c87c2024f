package pgtest

import "bytes"

// Dump backs a database up as docs/operations.md says.
func (c *Cluster) Dump(url string) []byte {
	c.t.Helper()
	return c.run("pg_dump", "--format=custom", "--dbname="+url)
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
		c.run("/bin/sh", "-c", script)
		c.Start()
	}
	whileStopped("cp -Rp data snapshot")
	return func() { whileStopped("rm -r data && mv snapshot data") }
}
