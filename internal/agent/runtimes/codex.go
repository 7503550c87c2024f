package runtimes

func codex() Runtime {
	return Runtime{
		Name: "codex", Title: "Codex",
		stages: map[string]Stage{"pretooluse": Before, "posttooluse": After, "stop": Stop, "subagentstop": Stop},
		// Codex counts an ask as a failure of the hook.
		adapt: func(_ *payload, e *event) error {
			e.rewrites = true
			return nil
		},
		render: func(e *event, a answer) any {
			// To Codex an allow only carries a rewrite: it grants nothing, and is a failure without one.
			switch {
			case a.verdict == deny:
			case a.input != nil:
				a.verdict = allow
			default:
				a.verdict = noOpinion
			}
			return standardOutput(e, a).orNothing()
		},
	}
}
