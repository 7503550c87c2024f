// Package console serves the pages for people. Like the API it only translates:
// the operations that it calls check the caller's role.
package console

import (
	"bytes"
	"cmp"
	"crypto/cipher"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"pdp/internal/api"
	"pdp/internal/auth"
	"pdp/internal/auth/sso"
	"pdp/internal/config"
	"pdp/internal/service/admin"
	"pdp/internal/service/decide"
	"pdp/internal/text/mistake"
)

//go:embed templates assets
var files embed.FS

const (
	root = "/console"

	securityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)

// Config is what the console serves. Only OIDC and PublicURL may be empty.
type Config struct {
	Authenticator *auth.Authenticator
	OIDC          *sso.OIDC
	Admin         *admin.Service
	Pipeline      *decide.Pipeline
	// Secret seals the cookies. Replicas must share it.
	Secret       string
	PublicURL    string
	WriteTimeout time.Duration
	Now          func() time.Time
	Log          *zap.Logger
}

type console struct {
	Config
	// These are made on first use, so that a server starts without waiting for them.
	cipher    func() (cipher.AEAD, error)
	templates func() (*template.Template, error)
}

// New returns the handler for / and all under /console.
func New(settings Config) (*chi.Mux, error) {
	c := &console{Config: settings}
	c.cipher = sync.OnceValues(func() (cipher.AEAD, error) { return cookieCipher(c.Secret) })
	c.templates = sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(functions(c.Now)).ParseFS(files, "templates/*.html")
	})
	sameOrigin := http.NewCrossOriginProtection()
	if origin := originOf(c.PublicURL); origin != "" {
		if err := sameOrigin.AddTrustedOrigin(origin); err != nil {
			return nil, errors.New("--public-url must look like https://pdp.example.com")
		}
	}
	assets, err := fs.Sub(files, "assets")
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	router.Use(secure, sameOrigin.Handler)
	router.Method(http.MethodGet, root+"/assets/*", http.StripPrefix(root+"/assets/", http.FileServerFS(assets)))
	router.Get("/", c.serve(start))
	for route, h := range map[string]handler{
		"GET ":                start,
		"GET /":               start,
		"GET /sign-in":        start,
		"POST /sign-in":       signIn,
		"POST /sign-out":      signOut,
		"GET /oidc":           beginSSO,
		"GET " + callbackPath: finishSSO,
		"GET /approvals":      signedIn(showInbox),
		"GET /approval":       signedIn(showApproval),
		"POST /approval":      signedIn(decideApproval),
		"GET /grants":         signedIn(showGrants),
		"POST /grants":        signedIn(takeBack),
		"GET /decisions":      signedIn(showDecisions),
		"GET /decision":       signedIn(showDecision),
		"GET /tools":          signedIn(showTools),
		"POST /tools":         signedIn(changeTools),
		"GET /policy":         signedIn(editPolicy),
		"POST /policy":        signedIn(editPolicy),
		"POST /marks":         signedIn(showMarks),
		"GET /start":          signedIn(showStart),
		"POST /start":         signedIn(connectAgent),
		"GET /history":        signedIn(showHistory),
		"POST /history":       signedIn(restore),
		"GET /hooks":          signedIn(showHooks),
		"GET /hook":           signedIn(editHook),
		"POST /hook":          signedIn(editHook),
	} {
		method, path, _ := strings.Cut(route, " ")
		router.Method(method, root+path, c.serve(h))
	}
	router.NotFound(c.serve(signedIn(func(*visit) (page, error) { return page{}, config.ErrNotFound })))
	return router, nil
}

func secure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", securityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, api.MaxBody)
		next.ServeHTTP(w, r)
	})
}

// A visit is one request, and who makes it.
type visit struct {
	*console
	*http.Request
	w      http.ResponseWriter
	caller auth.Caller
}

func (v *visit) field(name string) string { return strings.TrimSpace(v.FormValue(name)) }

// name trims a name that a person has typed, but not one from a link: a stored name may have blanks around it.
func (v *visit) name(field string) string {
	if v.Form.Has("typed") {
		return v.field(field)
	}
	return v.FormValue(field)
}

// text returns a text area's content with the line ends that it had on the screen.
func (v *visit) text(name string) string { return strings.ReplaceAll(v.FormValue(name), "\r\n", "\n") }

func (v *visit) options() admin.Options {
	options := admin.Options{Trace: api.TraceOf(v.Request)}
	if version := v.field("version"); version != "" {
		options.IfMatch = []string{version}
	}
	return options
}

// read decodes the one document of a kind into target, and returns its version.
func (v *visit) read(kind config.Kind, target any) (version string, _ error) {
	d, err := v.Admin.Get(v.Context(), v.caller, config.Key{Kind: kind})
	return d.Version.String(), cmp.Or(err, d.Decode(target))
}

// A page is what a handler answers: a template with its data, or a place to go.
type page struct {
	template, redirect string
	// asJSON sends Data to a script, in place of a template.
	asJSON bool
	// Title names the page, and Section its entry in the menu.
	Title, Section string
	// Done says what has just succeeded, and Warnings what to know about it. They are shown after a redirect.
	Done     string
	Warnings []string
	Data     any

	// These are filled in as the page is shown.
	Caller   auth.Caller
	Problem  string
	Mistakes mistake.List
}

// A handler that returns a page with its error has the error shown on that page, so that nothing typed is lost.
type handler func(*visit) (page, error)

func (c *console) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, Request: r, w: w}
		p, err := v.answer(h)
		if err == nil && p.redirect != "" {
			http.Redirect(w, r, p.redirect, http.StatusSeeOther)
			return
		}
		if err == nil && p.asJSON {
			w.Header().Set("Content-Type", "application/json")
			_ = json.MarshalWrite(w, p.Data, jsontext.AllowInvalidUTF8(true)) // It fails only if the browser has gone.
			return
		}
		status := http.StatusOK
		if err != nil {
			status, p.Problem, p.Mistakes = api.Describe(err, c.Log)
			if p.template == "" {
				p.template, p.Title = "problem", http.StatusText(status)
			}
			if errors.Is(err, errSignIn) || strings.EqualFold(p.Problem, p.Title) {
				p.Problem = "" // The page says so already.
			}
		}
		p.Caller = v.caller
		if r.Method == http.MethodGet {
			v.takeNotice(&p)
		}
		c.render(w, status, p)
	}
}

// answer runs a handler, and turns a page that reports a success into a redirect.
func (v *visit) answer(h handler) (page, error) {
	// A form that is cut short must not be taken for one with empty fields.
	if v.ParseForm() != nil {
		return page{}, mistake.List{{Message: "the form is damaged, or larger than 8 MiB"}}
	}
	p, err := h(v)
	if err == nil && p.Done != "" {
		p.redirect, err = v.leaveNotice(p)
	}
	return p, err
}

func (c *console) render(w http.ResponseWriter, status int, p page) {
	var html bytes.Buffer
	templates, err := c.templates()
	if err == nil {
		err = templates.ExecuteTemplate(&html, p.template, p)
	}
	if err != nil {
		c.Log.Error("a page failed", zap.String("page", p.template), zap.Error(err))
		http.Error(w, "The page failed: the service's log has the cause.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(html.Bytes()) // It fails only if the browser has gone.
}
