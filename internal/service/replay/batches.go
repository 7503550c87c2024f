package replay

import "pdp/internal/policy"

// This file judges calls on several cores, and reports them in the order in which they came.

// batchSize makes handing a batch over cheap beside judging it.
const batchSize = 128

type batch struct {
	calls    []heldCall
	verdicts [][]policy.Verdict
	judged   chan struct{}
}

func (r *Replay) enqueue(c heldCall) {
	if r.filling = append(r.filling, c); len(r.filling) >= batchSize || r.Cores == 0 {
		r.dispatch(r.Cores)
	}
}

// dispatch starts on the batch that is being filled, and reports the oldest until only so many are left.
func (r *Replay) dispatch(mayRemain int) {
	next := &batch{calls: r.filling, judged: make(chan struct{})}
	r.filling, r.judging = nil, append(r.judging, next)
	go func() {
		defer close(next.judged)
		for _, c := range next.calls {
			next.verdicts = append(next.verdicts, r.judge(c.record))
		}
	}()
	for ; len(r.judging) > mayRemain; r.judging = r.judging[1:] {
		oldest := r.judging[0]
		<-oldest.judged
		for i, c := range oldest.calls {
			if oldest.verdicts[i] == nil {
				r.hold(c)
			} else if c.isReported {
				r.compare(c.record, oldest.verdicts[i])
			}
		}
	}
}
