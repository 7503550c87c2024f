package server_test

import (
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"pdp/internal/server"
	"pdp/internal/testing/pdptest"
)

func newPair(t *testing.T, serial int64, lasts time.Duration) (certificate, key []byte) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(serial), NotAfter: time.Now().Add(lasts)}
	certificate, err = x509.CreateCertificate(nil, template, template, public, private)
	must(t, err)
	key, err = x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
}

func TestARenewedCertificateNeedsNoRestart(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	write := func(certificate, key []byte) {
		must(t, errors.Join(os.WriteFile(certFile, certificate, 0o600), os.WriteFile(keyFile, key, 0o600)))
	}
	first, firstKey := newPair(t, 1, time.Hour)
	second, secondKey := newPair(t, 2, time.Hour)
	expired, expiredKey := newPair(t, 3, -time.Hour)
	write(first, firstKey)
	core, logs := observer.New(zap.ErrorLevel)
	s := pdptest.Start(t, func(c *server.Config) { c.TLSCert, c.TLSKey, c.Log = certFile, keyFile, zap.New(core) })
	serves := func(when string, serial int64, complaints int) {
		t.Helper()
		for range 2 {
			conn, err := tls.Dial("tcp", strings.TrimPrefix(s.URL, "https://"), &tls.Config{InsecureSkipVerify: true})
			must(t, err)
			if got := conn.ConnectionState().PeerCertificates[0].SerialNumber.Int64(); got != serial {
				t.Errorf("%s: certificate %d, want %d", when, got, serial)
			}
			conn.Close()
		}
		if got := logs.TakeAll(); len(got) != complaints {
			t.Errorf("%s: logged %v", when, got)
		}
	}
	serves("at the start", 1, 0)
	for when, pair := range map[string][2][]byte{
		"with the old key":    {second, firstKey},
		"half written":        {second[:len(second)/2], secondKey},
		"with half its chain": {slices.Concat(second, first[:len(first)/2]), secondKey},
		"expired":             {expired, expiredKey},
	} {
		write(pair[0], pair[1])
		serves(when, 1, 1)
	}
	must(t, os.Remove(keyFile))
	serves("with no key", 1, 1)
	write(second, secondKey)
	serves("renewed", 2, 0)
}
