package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A language is named after its interpreter.
type language string

const (
	bash   language = "bash"
	python language = "python3"
)

func languageOf(script string) (language, error) {
	first, _, _ := strings.Cut(script, "\n")
	switch strings.TrimRight(first, " \t") {
	case "#!/bin/bash":
		return bash, nil
	case "#!/usr/bin/env python3":
		return python, nil
	}
	// Flags are refused, not dropped: without its -e a script would run on past a failure.
	return "", errors.New(`the first line of a script must be "#!/bin/bash" or "#!/usr/bin/env python3"`)
}

// command returns the interpreter and its flags. It never consults the
// server's PATH, where an interpreter may be a shim in someone's home.
func (l language) command() ([]string, error) {
	for _, candidate := range interpreterPaths(l) {
		target, err := filepath.EvalSymlinks(candidate)
		if err != nil || !withinAny(target, systemFolders()) {
			continue
		}
		if _, err := exec.LookPath(candidate); err != nil {
			continue
		}
		if l == python {
			return []string{candidate, "-I", "-B", "-X", "utf8"}, nil
		}
		return []string{candidate}, nil
	}
	return nil, fmt.Errorf("%s is not installed as any of %s", l, strings.Join(interpreterPaths(l), ", "))
}

// within reports whether path is folder or lies under it.
func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}
