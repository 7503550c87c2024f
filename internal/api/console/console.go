// Package console serves the pages for people. Like the API it only translates:
// the operations that it calls check the caller's role.
package console

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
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
	router    *chi.Mux
	cookies   *cookies
	templates func() (*template.Template, error)
}

// New returns the handler for / and all under /console.
func New(settings Config) (*chi.Mux, error) {
	c := &console{Config: settings, router: chi.NewRouter(), cookies: newCookies(settings)}
	c.templates = sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(functions(c.Now)).ParseFS(files, "templates/*.html")
	})
	sameOrigin := http.NewCrossOriginProtection()
	if origin := originOf(c.PublicURL); origin != "" {
		if err := sameOrigin.AddTrustedOrigin(origin); err != nil {
			return nil, errors.New("--public-url must look like https://pdp.example.com")
		}
	}
	c.router.Use(secure, sameOrigin.Handler)
	assets, err := fs.Sub(files, "assets")
	if err != nil {
		return nil, err
	}
	c.router.Method(http.MethodGet, root+"/assets/*", http.StripPrefix(root+"/assets/", http.FileServerFS(assets)))
	c.routeSession()
	c.routeApprovals()
	c.routeDecisions()
	c.routeTools()
	c.routePolicy()
	c.routeHooks()
	c.router.NotFound(c.signedIn(func(*visit) (page, error) { return page{}, config.ErrNotFound }))
	return c.router, nil
}

func secure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": securityPolicy, "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		r.Body = http.MaxBytesReader(w, r.Body, api.MaxBody)
		next.ServeHTTP(w, r)
	})
}

// A visit is one request, and who makes it.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	caller auth.Caller
}

func (v *visit) field(name string) string { return strings.TrimSpace(v.FormValue(name)) }

// name is exact unless it was typed, since a thread, an agent or a hook may have blanks around its name.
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
func (c *console) read(v *visit, kind config.Kind, target any) (version string, _ error) {
	d, err := c.Admin.Get(v.Context(), v.caller, config.Key{Kind: kind})
	return d.Version.String(), cmp.Or(err, d.Decode(target))
}

// A page is what a handler answers: a template with its data, or a place to go.
type page struct {
	template, redirect string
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

func (c *console) get(path string, h handler)  { c.router.Get(root+path, c.signedIn(h)) }
func (c *console) post(path string, h handler) { c.router.Post(root+path, c.signedIn(h)) }

func (c *console) signedIn(h handler) http.HandlerFunc {
	return c.open(func(v *visit) (_ page, err error) {
		if v.caller, err = c.callerOf(v.Request); errors.Is(err, auth.ErrUnauthenticated) {
			return c.signedOutPage(v), errSignIn
		} else if err != nil && v.PostForm.Has("text") {
			return keptText(v), err
		} else if err != nil {
			return page{}, err
		}
		return h(v)
	})
}

// errSignIn gives the sign-in page its status, and nothing to complain of.
var errSignIn = errors.Join(auth.ErrUnauthenticated)

func (c *console) open(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, w: w}
		var p page
		// A form that is cut short must not be taken for one with empty fields.
		err := r.ParseForm()
		if err != nil {
			err = mistake.List{{Message: "the form is damaged, or larger than 8 MiB"}}
		} else {
			p, err = h(v)
		}
		if err == nil && p.Done != "" {
			p.redirect, err = c.leaveNotice(v, p)
		}
		if err == nil && p.redirect != "" {
			http.Redirect(w, r, p.redirect, http.StatusSeeOther)
			return
		}
		status := http.StatusOK
		if err != nil {
			//nolint:errorlint // That very error.
			if status, p.Problem, p.Mistakes = api.Describe(err, c.Log); err == errSignIn {
				p.Problem = ""
			}
			if p.template == "" {
				p.template, p.Title = "problem", http.StatusText(status)
			}
			if strings.EqualFold(p.Problem, p.Title) {
				p.Problem = ""
			}
		}
		if p.Caller = v.caller; r.Method == http.MethodGet {
			c.takeNotice(v, &p)
		}
		c.render(w, status, p)
	}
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
