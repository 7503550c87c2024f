package sandbox

// A prelude runs in the confined interpreter before there is a script. It says
// "ready" on the control socket, waits for a line, and leaves no trace.
const (
	bashPrelude = `unset BASH_ENV
printf . >&3 && read -r -u 3 _ || exit 1
exec 3>&-
`
	// Nearly every hook imports json. Freezing what is loaded spares the
	// collector a walk over it at exit.
	pythonPrelude = `def prelude():
    import gc, json, os, sys
    del sys.argv[0], globals()["prelude"]
    path = globals()["__file__"] = sys.argv[0]
    compile("", path, "exec")
    gc.freeze()
    os.write(3, b".")
    if not os.read(3, 1):
        os._exit(1)
    os.close(3)
    with open(path, "rb") as script:
        return compile(script.read(), path, "exec")
exec(prelude())
`
)

// waitingCommand returns how to start an interpreter on its prelude.
func waitingCommand(lang language, w workspace) (command, environment []string, err error) {
	command, err = lang.command()
	if err != nil {
		return nil, nil, err
	}
	if lang == python {
		return append(command, "-c", pythonPrelude, w.script()), w.environment(), nil
	}
	// Bash reads BASH_ENV before it opens the script, which so runs as a
	// program. A sourced script may notice, and skip its main function.
	prelude := w.path("prelude")
	environment = append(w.environment(), "BASH_ENV="+prelude)
	return append(command, w.script()), environment, writeReadable(prelude, bashPrelude)
}
