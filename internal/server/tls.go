package server

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"go.uber.org/zap"
)

// A keyPair serves the last good certificate that its two files have held.
type keyPair struct {
	config Config

	mu      sync.Mutex
	current *tls.Certificate
	// tried is what the files held when they were last read, so that each state of them is parsed and logged once.
	tried pemFiles
}

type pemFiles struct{ chain, key []byte }

// openTLS returns nil for plain HTTP.
func (c Config) openTLS() (*tls.Config, error) {
	if c.TLSCert == "" {
		return nil, nil
	}
	files, err := c.readPEM()
	var certificate tls.Certificate
	if err == nil {
		certificate, err = tls.X509KeyPair(files.chain, files.key)
	}
	if err != nil {
		return nil, fmt.Errorf("load the TLS certificate and key: %w", err)
	}
	pair := &keyPair{config: c, current: &certificate, tried: files}
	return &tls.Config{GetCertificate: pair.certificate, MinVersion: tls.VersionTLS12}, nil
}

func (c Config) readPEM() (pemFiles, error) {
	chain, chainErr := os.ReadFile(c.TLSCert)
	key, keyErr := os.ReadFile(c.TLSKey)
	return pemFiles{chain, key}, errors.Join(chainErr, keyErr)
}

// certificate reads the files for each handshake, and so notices a renewal however the files were replaced.
func (p *keyPair) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	files, err := p.config.readPEM()
	if bytes.Equal(files.chain, p.tried.chain) && bytes.Equal(files.key, p.tried.key) {
		return p.current, nil
	}
	var renewed tls.Certificate
	if p.tried = files; err == nil {
		renewed, err = files.renewal(p.config.Now())
	}
	if err != nil {
		p.config.Log.Error("the TLS files have changed but cannot be used, so the last good pair stays", zap.Error(err))
	} else {
		p.current = &renewed
		p.config.Log.Info("serving a renewed TLS certificate", zap.Time("expires", renewed.Leaf.NotAfter))
	}
	return p.current, nil
}

// renewal returns the pair if it is fit to replace one that works.
func (f pemFiles) renewal(now time.Time) (tls.Certificate, error) {
	pair, err := tls.X509KeyPair(f.chain, f.key)
	switch {
	case err != nil:
	case bytes.Count(f.chain, []byte("-----BEGIN CERTIFICATE-")) != len(pair.Certificate):
		// The parser passes over a block that is cut short.
		err = errors.New("a certificate of the chain is incomplete")
	case now.After(pair.Leaf.NotAfter):
		err = errors.New("the certificate has expired")
	}
	return pair, err
}
