package policy

// A coverage has, for each part of a call, the allow rule that covers it, or nil.
type coverage []*rule

// coverage tries lists of allows or exceptions. Of several rules that cover a part, it takes the first of the first
// list.
func (j *judgement) coverage(lists ...*ruleList) coverage {
	covered := make(coverage, len(j.parts))
	for _, list := range lists {
		j.eachCover(list, covered.mark)
	}
	j.coverByEffects(lists, covered)
	return covered
}

func (covered coverage) mark(r *rule, part int) {
	if first := covered[part]; first == nil || first.scope == r.scope && r.order < first.order {
		covered[part] = r
	}
}

// eachCover finds every part that each rule of an allow list covers.
func (j *judgement) eachCover(list *ruleList, mark func(r *rule, part int)) {
	if list == nil {
		return
	}
	for _, r := range j.forTool(&list.bare) {
		// An allow that names a reading tool covers only what that tool is meant for.
		onlyReads := j.tool.Nature == Reads && r.shells == noShells && !r.pattern.EveryTool()
		for i, p := range j.parts {
			if (!onlyReads || p.toolReads) && j.admits(r, i, p.reads) {
				mark(r, i)
			}
		}
	}
	j.subject.cover(j, list, mark)
}

// isExactlyAllowed reports whether a global allow with no wildcard covers a command, as
// bash(eval "$(ssh-agent -s)") does. An admin has then seen its unknown parts, so they leave no deny unresolved.
func (j *judgement) isExactlyAllowed(part int) bool {
	if j.parts[part].command == nil {
		return false
	}
	if j.exactlyAllowed == nil {
		j.exactlyAllowed = make([]bool, len(j.parts))
		j.eachCover(j.global().allow, func(r *rule, part int) {
			if r.strict != nil && r.strict.Exact() != "" {
				j.exactlyAllowed[part] = true
			}
		})
	}
	return j.exactlyAllowed[part]
}
