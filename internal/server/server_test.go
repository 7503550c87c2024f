package server_test

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/config"
	"pdp/internal/server"
	"pdp/internal/store"
	"pdp/internal/testing/pdptest"
	"pdp/internal/wire"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inFolder(folder string) func(*server.Config) {
	return func(config *server.Config) { config.DataDir = folder }
}

func TestFirstStartAndRestart(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "data")
	core, logs := observer.New(zap.DebugLevel)
	generated := func(config *server.Config) { config.AdminToken, config.Log = nil, zap.New(core) }

	first := pdptest.Start(t, inFolder(folder), generated)
	saved, err := os.ReadFile(filepath.Join(folder, wire.TokenFile))
	must(t, err)
	adminToken := strings.TrimSpace(string(saved))
	first.As(adminToken).Do("PUT "+global, allowDeploy).Want(200)
	secret := first.As(adminToken).Do("POST /api/v2/tokens", `{"name": "n", "role": "runtime"}`).Want(201).Field("token")
	first.Stop()

	second := pdptest.Start(t, inFolder(folder), generated)
	second.As(adminToken).Do("GET "+global, "").Want(200, "Deploy")
	second.As(secret).Do("POST /decide", callDeploy).Want(200, allowed)
	second.Stop()

	for name, want := range map[string]os.FileMode{".": 0o700, wire.TokenFile: 0o600, server.DatabaseFile: 0o600} {
		info, err := os.Stat(filepath.Join(folder, name))
		if must(t, err); info.Mode().Perm() != want && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	database, err := os.ReadFile(filepath.Join(folder, server.DatabaseFile))
	must(t, err)
	written := string(database) + fmt.Sprint(logs.All())
	if strings.Contains(written, adminToken) || strings.Contains(written, secret) || !strings.Contains(written, wire.TokenFile) {
		t.Error("the log must name the token's file, and no secret may be in it or in the database")
	}
}

// tamper writes to a server's database behind its back.
func tamper(t *testing.T, folder string, d config.Document) {
	t.Helper()
	s, err := store.OpenSQLite(filepath.Join(folder, server.DatabaseFile))
	must(t, err)
	defer s.Close()
	must(t, s.Migrate(t.Context()))
	must(t, s.Update(t.Context(), "test", time.Now(), func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Put(ctx, d)
		return err
	}))
}

func TestDamagedDocumentsDenyUntilRepaired(t *testing.T) {
	for name, test := range map[string]struct {
		key                  config.Key
		stored, path, repair string
		readable             int
	}{
		"bad pattern": {config.Key{Kind: config.KindGlobal}, `{"deny": ["bash(rm *"]}`, global, allowDeploy, 200},
		"broken JSON": {config.Key{Kind: config.KindGlobal}, `{`, global, `{"confirm": []}`, 409},
		"settings":    {config.Key{Kind: config.KindEnforcement}, `[]`, "/api/v2/agent/settings/enforcement", `{"profile": "safe"}`, 409},
		"tool":        {config.Key{Kind: config.KindTool, Name: "x"}, `[]`, "/api/v2/tools/x", `{"enabled": false}`, 409},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			tamper(t, folder, config.Document{Key: test.key, Body: []byte(test.stored)})
			s := pdptest.Start(t, inFolder(folder))
			s.Do("POST /decide", callDeploy).Want(200, denied, unavailable).Without("rm *")
			s.Do("GET /readyz", "").Want(503).Without("rm *")
			s.Do("GET "+test.path, "").Want(test.readable)
			s.Do("PUT "+test.path, test.repair).Want(200)
			s.Do("POST /decide", callDeploy).Want(200).Without(unavailable)
		})
	}
}

func TestTokenRevokedElsewhereCannotAdminister(t *testing.T) {
	folder := t.TempDir()
	s := pdptest.Start(t, inFolder(folder))
	admin, id := s.Issue(`{"name": "leaver", "role": "admin"}`)
	tamper(t, folder, config.Document{Key: config.Key{Kind: config.KindToken, Name: id}})
	admin.Do("PUT "+global, allowDeploy).Want(401, "revoked")
	admin.Do("GET "+global, "").Want(401, "revoked")
	admin.Do("GET /api/v2/tokens", "").Want(401, "revoked")
}

func TestTLS(t *testing.T) {
	// httptest supplies a certificate for 127.0.0.1, and a client that trusts it.
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, errors.Join(
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)))

	s := pdptest.Start(t, func(config *server.Config) { config.TLSCert, config.TLSKey = certFile, keyFile })
	s.HTTP = donor.Client()
	if s.Do("GET "+global, "").Want(200); !strings.HasPrefix(s.URL, "https://") {
		t.Errorf("serving at %s", s.URL)
	}
}

// beginCall sends the headers of a call, and returns once the handler is waiting for the body.
func beginCall(t *testing.T, s *pdptest.Server) (conn net.Conn, status func() int) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /decide HTTP/1.1\r\nHost: pdp\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		pdptest.AdminToken, len(callDeploy))
	must(t, err)
	replies := bufio.NewReader(conn)
	status = func() int {
		response, err := http.ReadResponse(replies, nil)
		must(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	if got := status(); got != http.StatusContinue {
		t.Fatalf("status %d", got)
	}
	return conn, status
}

func TestShutdownFinishesRequests(t *testing.T) {
	s := pdptest.Start(t)
	conn, status := beginCall(t, s)
	go s.Stop()
	pdptest.Eventually(t, "new connections are refused", func() bool {
		probe, err := net.Dial("tcp", conn.RemoteAddr().String())
		return err != nil || probe.Close() != nil
	})
	_, err := conn.Write([]byte(callDeploy))
	if must(t, err); status() != http.StatusOK {
		t.Error("the request in progress failed")
	}
}

func TestSlowClientIsCutOff(t *testing.T) {
	t.Parallel()
	_, status := beginCall(t, pdptest.Start(t, func(config *server.Config) { config.ReadTimeout = 2 * time.Second }))
	if got := status(); got != http.StatusRequestTimeout {
		t.Errorf("status %d", got)
	}
}
