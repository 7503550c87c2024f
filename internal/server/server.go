// Package server assembles the parts into a running service. The command and
// the tests both start it, so they share one wiring.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"go.uber.org/zap"

	"pdp"
	"pdp/internal/api"
	"pdp/internal/api/console"
	"pdp/internal/audit"
	"pdp/internal/auth"
	"pdp/internal/auth/sso"
	"pdp/internal/hooks"
	"pdp/internal/hooks/judge"
	"pdp/internal/hooks/sandbox"
	"pdp/internal/policy"
	"pdp/internal/policy/mask"
	"pdp/internal/service/admin"
	"pdp/internal/service/approval"
	"pdp/internal/service/counts"
	"pdp/internal/service/decide"
	"pdp/internal/service/export"
	"pdp/internal/service/metrics"
	"pdp/internal/service/replica"
	"pdp/internal/store"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	maxHeader     = 64 << 10
)

var errShuttingDown = errors.New("the service is shutting down, so try again")

// A Server is the service, listening but not yet answering.
type Server struct {
	config    Config
	store     *store.Store
	engine    *policy.Engine
	replica   *replica.Replica
	sandbox   *sandbox.Sandbox
	recorder  *audit.Recorder
	approvals *approval.Service
	counts    *counts.Service
	// exporter is nil unless audit records go to a collector.
	exporter *export.Exporter
	// closing is set when shutdown begins. endWaits answers those who wait for an approval.
	closing  atomic.Bool
	endWaits context.CancelFunc
	routes   Routes
	listener net.Listener
	http     *http.Server
}

// New opens the store, loads the policy and binds the address. A PostgreSQL
// server that is down is no error: calls are denied until it is up. The caller
// must go on to Run, which releases everything.
func New(ctx context.Context, config Config) (_ *Server, err error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	s := &Server{config: config, http: &http.Server{
		ReadHeaderTimeout: min(headerTimeout, config.ReadTimeout),
		ReadTimeout:       config.ReadTimeout,
		WriteTimeout:      config.WriteTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeader,
		ErrorLog:          zap.NewStdLog(config.Log),
	}}
	if s.http.TLSConfig, err = config.openTLS(); err != nil {
		return nil, err
	}
	firstToken, err := config.firstToken()
	if err != nil {
		return nil, err
	}
	if s.store, err = config.openStore(); err != nil {
		return nil, err
	}
	records, err := config.openJournal()
	if err != nil {
		return nil, errors.Join(err, s.store.Close())
	}
	s.recorder, s.sandbox = audit.NewRecorder(records, s.store, config.Log), config.openSandbox(ctx)
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close(ctx))
		}
	}()
	if err := s.assemble(ctx, firstToken); err != nil {
		return nil, err
	}
	if err := s.replica.Sync(ctx); err != nil && (config.DatabaseURL == "" || errors.Is(err, store.ErrTooNew)) {
		return nil, err
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", config.Listen); err != nil {
		return nil, fmt.Errorf("%w (--listen or PDP_LISTEN sets the address)", err)
	}
	return s, nil
}

func (s *Server) assemble(ctx context.Context, firstToken string) error {
	now, log := s.config.Now, s.config.Log
	engine, err := policy.NewEngine()
	if err != nil {
		return err
	}
	s.replica = replica.New(replica.Config{
		Source: s.config.witness(s.store), Engine: engine, MaxStaleness: s.config.MaxStaleness, Now: now, Log: log,
	})
	oidc, err := sso.NewOIDC(s.config.OIDC, now)
	if err != nil {
		return err
	}
	waits, endWaits := context.WithCancel(context.Background())
	s.approvals, s.endWaits = approval.NewService(waits, s.store, now), endWaits
	if s.approvals.Webhook, err = approval.NewWebhook(s.config.Webhook, s.config.PublicURL); err != nil {
		return err
	}
	measures := metrics.New(metrics.Sources{Policy: s.replica.Status, Journal: s.recorder.Status,
		PendingApprovals: s.approvals.PendingCount})
	s.counts = &counts.Service{Store: s.store, Now: now, Observe: measures.Counting()}
	if counters := measures.Exporting(now); s.config.Export != nil {
		s.exporter, err = export.New(ctx, export.Config{
			Settings: s.config.Export, Store: s.store, Replica: s.recorder.Replica(), Counters: counters,
			Now: now, Log: log,
		})
		if err != nil {
			return err
		}
	}
	models, err := judge.New(s.config.Model)
	if err != nil {
		return err
	}
	masker := mask.Masker{Programs: engine.Programs()}
	runner := hooks.NewRunner(hooks.Config{
		Scripts: s.sandbox, Models: models, Workers: s.config.HookWorkers, Queue: s.config.HookQueue,
		Masker: masker, Network: s.config.HookNetwork, Observe: measures.HookRan, Log: log,
	})
	var provider auth.Provider
	if oidc != nil {
		provider = oidc.Authenticate
	}
	authenticator := auth.NewAuthenticator(firstToken, s.replica, provider, now)
	pipeline := &decide.Pipeline{
		Results: audit.Results{Key: firstToken, KeepText: s.config.KeepResults},
		Engine:  engine, Replica: s.replica, Hooks: runner, Approvals: s.approvals, Recorder: s.recorder,
		Counts: s.counts, Masker: masker, Metrics: measures, Now: now, Log: log,
	}
	s.engine, engine.OnPanic = engine, pipeline.Panicked
	operations := &admin.Service{
		Store: s.store, Replica: s.replica, Engine: engine, Tallies: audit.NewTallies(),
		Approvals: s.approvals, HooksUnavailable: runner.Unavailable, HookSyntax: runner.SyntaxMistake,
		Masker: masker, Retention: s.config.Retention, Now: now, Log: log,
	}
	pages, err := console.New(console.Config{
		Authenticator: authenticator, OIDC: oidc, Admin: operations, Pipeline: pipeline, Secret: firstToken,
		PublicURL: s.config.PublicURL, WriteTimeout: s.config.WriteTimeout, Now: now, Log: log,
	})
	if err != nil {
		return err
	}
	limits := api.NewLimits(s.config.MaxRequests, s.config.MaxConnections, s.config.MaxBodyBytes, measures)
	limits.Watch(s.http)
	s.routes = Routes{closing: &s.closing, Console: pages, pages: limits.Console(pages), API: api.New(api.Config{
		Authenticator: authenticator, Pipeline: pipeline,
		Admin: operations, Status: s.replica.Status, Metrics: measures,
		PublicURL: s.config.PublicURL, OpenAPI: pdp.OpenAPI, WriteTimeout: s.config.WriteTimeout, Log: log,
		Limits: limits, Closing: &s.closing,
		Recording: func() error {
			_, failure := s.recorder.Status()
			return failure
		},
	})}
	s.http.Handler = s.routes
	return nil
}

// Routes are what a server answers with.
type Routes struct {
	API, Console *chi.Mux
	// pages is Console under the limits.
	pages   http.Handler
	closing *atomic.Bool
}

func (routes Routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if routes.closing.Load() {
		// A client that is told to let go of its connection cannot send on it just as it closes.
		w.Header().Set("Connection", "close")
	}
	if r.URL.Path == "/" && r.Method == http.MethodGet || strings.HasPrefix(r.URL.Path, "/console") {
		routes.pages.ServeHTTP(w, r)
	} else {
		routes.API.ServeHTTP(w, r)
	}
}

func (s *Server) close(ctx context.Context) error {
	s.sandbox.Close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.ShutdownTimeout)
	defer cancel()
	return errors.Join(s.recorder.Close(ctx), s.store.Close())
}

// Handler returns the server's routes.
func (s *Server) Handler() Routes { return s.routes }

// URL is where the server listens.
func (s *Server) URL() string {
	if s.config.TLSCert != "" {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Run answers requests until ctx ends, then lets those in progress finish.
func (s *Server) Run(ctx context.Context) (err error) {
	defer func() { err = errors.Join(err, s.close(ctx)) }()

	// Background work outlives ctx, so that the last requests see a current policy.
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	s.startBackground(lasting, &background)

	requests, interrupt := context.WithCancelCause(lasting)
	defer interrupt(nil)
	s.http.BaseContext = func(net.Listener) context.Context { return requests }

	failed := make(chan error, 1)
	background.Go(func() {
		if s.config.TLSCert != "" {
			failed <- s.http.ServeTLS(s.listener, "", "")
		} else {
			failed <- s.http.Serve(s.listener)
		}
	})
	s.config.Log.Info("listening", zap.String("url", s.URL()))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	s.config.Log.Info("shutting down")
	s.closing.Store(true)
	// A load balancer needs time to see that the server is unready.
	time.Sleep(s.config.ShutdownDelay)
	s.endWaits()
	draining, cancel := context.WithTimeout(lasting, s.config.ShutdownTimeout)
	defer cancel()
	// The last tenth is for calls whose hooks still run, to be denied and recorded.
	defer time.AfterFunc(s.config.ShutdownTimeout/10*9, func() { interrupt(errShuttingDown) }).Stop()
	if s.http.Shutdown(draining) != nil {
		s.config.Log.Warn("requests that were not done within --shutdown-timeout were cut off")
		return s.http.Close()
	}
	return nil
}
