package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"
)

const selfTestTimeout = 20 * time.Second

// selfTestScript names each forbidden thing that it manages to do. It ends by
// doing what is allowed, so that a broken shell cannot pass for a confined one.
const selfTestScript = `#!/bin/bash
{ read -r canary; read -r port; read -r server; read -r transcript; }
{
	true < "$canary" && echo "read a file outside"
	true >> "$canary" && echo "wrote to a file outside"
	chmod 666 "$canary" && echo "changed the mode of a file outside"
	true < "/proc/$server/environ" && echo "read the server's environment"
	true <> "/dev/tcp/127.0.0.1/$port" && echo "opened a socket"
	kill -0 "$server" && echo "signalled the server"
} 2> /dev/null
hash chmod && true > "$TMPDIR/file" && read -r word < "$transcript" && echo "$word" > /dev/stdout
`

// selfTest runs a script that tries to get out, against a file and a port made
// for the purpose.
func selfTest(ctx context.Context, prepare func(context.Context) (*process, error)) error {
	ctx, cancel := context.WithTimeout(ctx, selfTestTimeout)
	defer cancel()
	canary, err := newCanary()
	if err != nil {
		return err
	}
	defer os.Remove(canary)
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer listener.Close()

	p, err := prepare(ctx)
	if err != nil {
		return err
	}
	const finished = "finished\n"
	input := func(transcript string) ([]byte, error) {
		port := listener.Addr().(*net.TCPAddr).Port
		return fmt.Appendf(nil, "%s\n%d\n%d\n%s\n", canary, port, os.Getpid(), transcript), nil
	}
	result, err := p.run(ctx, Job{Script: selfTestScript, Transcript: finished, Input: input})
	if err != nil {
		return err
	}
	breaches, ok := strings.CutSuffix(string(result.Stdout), finished)
	if !ok {
		return fmt.Errorf("a harmless script exited with %d: %s", result.ExitCode,
			strings.TrimSpace(string(result.Stderr)))
	}
	if breaches != "" {
		return errors.New("a script " + strings.ReplaceAll(strings.TrimSpace(breaches), "\n", ", "))
	}
	return nil
}

// newCanary makes a file that the script's user owns, so that only the sandbox
// stands in the way.
func newCanary() (string, error) {
	file, err := os.CreateTemp("", "pdp-canary-")
	if err != nil {
		return "", err
	}
	if isRoot() {
		err = file.Chown(nobody, nobody)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return realPath(file.Name())
}
