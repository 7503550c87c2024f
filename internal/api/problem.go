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
	"pdp/internal/service/decide"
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
	var direct *statusError
	switch {
	case errors.As(err, &direct):
		return direct.status, err.Error(), nil
	case errors.As(err, &mistakes):
		return http.StatusBadRequest, summarize(mistakes), mistakes[:min(len(mistakes), maxMistakes)]
	case errors.Is(err, auth.ErrUnauthenticated):
		return http.StatusUnauthorized, err.Error(), nil
	case errors.Is(err, auth.ErrForbidden):
		return http.StatusForbidden, err.Error(), nil
	case errors.Is(err, config.ErrNotFound), errors.Is(err, approval.ErrNotFound):
		return http.StatusNotFound, err.Error(), nil
	case errors.Is(err, approval.ErrSettled), errors.As(err, new(*audit.DamagedError)):
		return http.StatusConflict, err.Error(), nil
	case errors.As(err, new(*config.DamagedError)):
		return http.StatusConflict, err.Error() + "; replace it with PUT, or DELETE it", nil
	case errors.Is(err, admin.ErrChanged):
		return http.StatusPreconditionFailed, err.Error(), nil
	case errors.Is(err, decide.ErrNeedsDigest):
		return http.StatusPreconditionRequired, err.Error(), nil
	case errors.As(err, new(*snapshot.UnavailableError)), errors.Is(err, admin.ErrNotInForce):
		return http.StatusServiceUnavailable, err.Error(), nil
	case errors.Is(err, sso.ErrProviderDown):
		log.Warn("a request could not reach the identity provider", zap.Error(err))
		return http.StatusServiceUnavailable, sso.ErrProviderDown.Error(), nil
	case errors.Is(err, store.ErrUnavailable):
		log.Warn("a request could not reach the store", zap.Error(err))
		return http.StatusServiceUnavailable, store.ErrUnavailable.Error() + ": try again later", nil
	}
	log.Error("a request failed", zap.Error(err))
	return http.StatusInternalServerError, "the service failed: its log has the cause", nil
}

func (a *api) problemFor(err error, route string, r *http.Request) problem {
	p := problem{Type: "about:blank"}
	p.Status, p.Detail, p.Mistakes = Describe(err, a.Log.WithLazy(zap.String("route", route)))
	p.Title = http.StatusText(p.Status)
	// A client with a slightly wrong address, such as /v1/Decide/, must find a deny too.
	meantToDecide := strings.Contains(strings.ToLower(path.Clean(r.URL.Path))+"/", decidePath+"/")
	if isAdminRoute := strings.Contains(route, " /api/"); meantToDecide && !isAdminRoute {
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
