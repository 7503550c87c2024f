package sandbox

import "context"

// unconfined is the launcher for Config.Off.
type unconfined struct{}

func (unconfined) launch(_ context.Context, lang language, _ bool) (*process, error) {
	command, err := lang.command()
	if err != nil {
		return nil, err
	}
	w, err := nameWorkspace()
	if err != nil {
		return nil, err
	}
	p, err := newProcess(w)
	if err != nil {
		return nil, err
	}
	p.begin = func() error { return p.start(append(command, w.script()), w.environment()) }
	return p, nil
}

func (unconfined) close() {}
