package api

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"go.uber.org/zap"

	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/auth/sso"
	"pdp/internal/config"
	"pdp/internal/config/snapshot"
	"pdp/internal/policy"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
	"pdp/internal/store"
	"pdp/internal/text/mistake"
)

const (
	// mistakesInDetail keeps the summary readable; the mistakes member has the rest.
	mistakesInDetail = 3
	// maxMistakes is enough for two mistakes in every rule of a full scope.
	maxMistakes = 2 * policy.MaxPatterns
)

// A problem is an RFC 9457 problem detail.
type problem struct {
	Type     string       `json:"type"`
	Title    string       `json:"title"`
	Status   int          `json:"status"`
	Detail   string       `json:"detail"`
	Mistakes mistake.List `json:"faults,omitempty"`

	// On /decide, a client that ignores the status must still find a deny.
	Decision *policy.Decision `json:"decision,omitzero"`
	Reason   string           `json:"reason,omitzero"`
	Source   policy.Source    `json:"source,omitzero"`
}

// A statusError is a failure of HTTP itself.
type statusError struct {
	status int
	detail string
}

func (e *statusError) Error() string { return e.detail }

// Describe is the one place where errors get a status. What a caller should
// not see goes to the log instead.
func Describe(err error, log *zap.Logger) (status int, detail string, mistakes mistake.List) {
	p := problem{Detail: err.Error()}
	var (
		direct      *statusError
		damaged     *config.DamagedError
		unavailable *snapshot.UnavailableError
	)
	switch {
	case errors.As(err, &direct):
		p.Status = direct.status
	case errors.As(err, &p.Mistakes):
		p.Status, p.Detail = http.StatusBadRequest, summarize(p.Mistakes)
		p.Mistakes = p.Mistakes[:min(len(p.Mistakes), maxMistakes)]
	case errors.Is(err, auth.ErrUnauthenticated):
		p.Status = http.StatusUnauthorized
	case errors.Is(err, auth.ErrForbidden):
		p.Status = http.StatusForbidden
	case errors.Is(err, admin.ErrNotFound), errors.Is(err, approval.ErrNotFound):
		p.Status = http.StatusNotFound
	case errors.Is(err, approval.ErrSettled), errors.As(err, new(*audit.DamagedError)):
		p.Status = http.StatusConflict
	case errors.As(err, &damaged):
		p.Status, p.Detail = http.StatusConflict, p.Detail+"; replace it with PUT, or DELETE it"
	case errors.Is(err, admin.ErrChanged):
		p.Status = http.StatusPreconditionFailed
	case errors.As(err, &unavailable), errors.Is(err, admin.ErrNotInForce):
		p.Status = http.StatusServiceUnavailable
	case errors.Is(err, sso.ErrProviderDown):
		log.Warn("a request could not reach the identity provider", zap.Error(err))
		p.Status, p.Detail = http.StatusServiceUnavailable, sso.ErrProviderDown.Error()
	case errors.Is(err, store.ErrUnavailable):
		log.Warn("a request could not reach the store", zap.Error(err))
		p.Status, p.Detail = http.StatusServiceUnavailable, store.ErrUnavailable.Error()+": try again later"
	default:
		log.Error("a request failed", zap.Error(err))
		p.Status, p.Detail = http.StatusInternalServerError, "the service failed: its log has the cause"
	}
	return p.Status, p.Detail, p.Mistakes
}

func (a *api) problemFor(err error, route string, r *http.Request) problem {
	p := problem{Type: "about:blank"}
	p.Status, p.Detail, p.Mistakes = Describe(err, a.Log.WithLazy(zap.String("route", route)))
	p.Title = http.StatusText(p.Status)
	if strings.Contains(strings.ToLower(path.Clean(r.URL.Path))+"/", decidePath+"/") &&
		!strings.Contains(route, " /api/") {
		p.Decision, p.Reason = new(policy.Deny), p.Detail
		if p.Status >= http.StatusInternalServerError {
			p.Source = policy.SourceUnavailable
		}
	}
	return p
}

func summarize(mistakes mistake.List) string {
	if len(mistakes) <= mistakesInDetail {
		return mistakes.Error()
	}
	return fmt.Sprintf("%v; and %d more", mistakes[:mistakesInDetail], len(mistakes)-mistakesInDetail)
}
