package runtimes

// Codex counts an ask as a failure of the hook, so only an administrator can approve.
func codex() Runtime {
	return Runtime{
		Name: "codex", Title: "Codex", adapt: adaptCodex, render: renderCodex,
		stages: map[string]Stage{"pretooluse": Before, "posttooluse": After, "stop": Stop, "subagentstop": Stop},
	}
}

func adaptCodex(e *event) error {
	// While a command is still running, the model gets its output with no event.
	e.fixResultOf("Bash")
	return nil
}

func renderCodex(e *event, a answer) any {
	// To Codex an allow only carries a rewrite: it grants nothing, and is a failure without one.
	if a.input != nil {
		a.verdict = allow
	} else if a.verdict != deny {
		a.verdict = noOpinion
	}
	return standardOutput(e, a).orNothing()
}
