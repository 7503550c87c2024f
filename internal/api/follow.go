package api

func (a *api) followRecords(r *request) (reply, error) {
	body, err := r.receive(r.Request, a.Limits.admin)
	if err != nil {
		return reply{}, err
	}
	r.only("following the audit log", auditFilters()...)
	selection := r.auditQuery(a.Admin.Now())
	if len(r.mistakes) > 0 {
		return reply{}, r.mistakes
	}
	return ok(a.Admin.FollowRecords(r.Context(), r.caller, selection, body))
}
