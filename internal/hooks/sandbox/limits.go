package sandbox

import "time"

// docs/sandbox.md lists these.
const (
	mebibyte = 1 << 20

	maxStdout = 1 * mebibyte
	maxStderr = 64 << 10

	// The kernel holds each process to these.
	maxProcessMemory = 512 * mebibyte
	maxStack         = 8 * mebibyte
	maxFileSize      = 32 * mebibyte
	maxOpenFiles     = 256
	maxCPUSeconds    = 60
	taskHeadroom     = 1024

	// The watchdog holds a script and all that it starts to these.
	maxTasks        = 64
	maxMemory       = 1024 * mebibyte
	maxScratchSize  = 128 * mebibyte
	maxScratchFiles = 4096
	watchInterval   = 50 * time.Millisecond
)
