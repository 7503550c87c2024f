// Package sandbox runs an administrator's hook script, confined.
//
// On Linux the binary starts itself again as a helper, which gives up its
// rights and becomes the interpreter. Elsewhere scripts are refused, unless
// the operator opts out. docs/sandbox.md says what a script can and cannot do.
package sandbox

import (
	"context"
	"fmt"
)

// Config holds the operator's choices.
type Config struct {
	// Private lists files and folders that stay unreadable even if they lie
	// under a system folder. They need not exist yet.
	Private []string
	// Off runs scripts with the server's own rights. They still get a clean
	// environment, a scratch folder, the output limit and the time-out.
	Off bool
}

// A Job is one run of one script.
type Job struct {
	// Script starts with "#!/bin/bash" or "#!/usr/bin/env python3".
	Script string
	// Transcript is put in a file that the script can read.
	Transcript string
	// Input returns standard input, given that file's path. Nil means none.
	Input func(transcriptPath string) ([]byte, error)
	// Network lets the script use TCP and UDP.
	Network bool
}

// A Result is what a script left. Beside an error, ExitCode is -1.
type Result struct {
	ExitCode       int
	Stdout, Stderr []byte
}

// A launcher supplies processes, each good for one script.
type launcher interface {
	launch(ctx context.Context, lang language, network bool) (*process, error)
	close()
}

// A Sandbox runs scripts. It is safe for concurrent use.
type Sandbox struct {
	launcher    launcher
	unavailable error
}

// New returns a sandbox that has passed its self-test, or one that refuses
// every script: see Unavailable. The program must have called Child.
func New(ctx context.Context, config Config) *Sandbox {
	if config.Off {
		return &Sandbox{launcher: unconfined{}}
	}
	confined, err := openJail(ctx, config.Private)
	if err != nil {
		return &Sandbox{unavailable: fmt.Errorf("no sandbox is available: %w", err)}
	}
	return &Sandbox{launcher: confined}
}

// Unavailable returns the reason why scripts are refused, or nil.
func (s *Sandbox) Unavailable() error { return s.unavailable }

// Close ends every confined process and removes its files.
func (s *Sandbox) Close() {
	if s.launcher != nil {
		s.launcher.close()
	}
}

// Run runs a script to its end, and kills whatever it left running. It returns
// an error, with what output there was, if the script could not be started or
// confined, passed a limit or died of a signal, or if ctx ended.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	if s.unavailable != nil {
		return Result{ExitCode: -1}, s.unavailable
	}
	if err := ctx.Err(); err != nil {
		return Result{ExitCode: -1}, err
	}
	lang, err := languageOf(job.Script)
	if err != nil {
		return Result{ExitCode: -1}, err
	}
	p, err := s.launcher.launch(ctx, lang, job.Network)
	if err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("the script could not be started: %w", err)
	}
	return p.run(ctx, job)
}
