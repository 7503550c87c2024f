package audit

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json/jsontext"
)

// Results says what records keep of tool results, which can hold secrets in any form.
type Results struct {
	// Key goes into each digest. With a plain hash, a reader could try passwords until one fits.
	Key string
	// KeepText keeps the masked text too.
	KeepText bool
}

// Note puts a tool's result into a record.
func (k Results) Note(r *Record, result jsontext.Value) {
	if len(result) == 0 {
		return
	}
	digest := hmac.New(sha256.New, []byte("tool result:"+k.Key))
	digest.Write(result)
	r.ResultBytes, r.ResultDigest = len(result), hex.EncodeToString(digest.Sum(nil))
	if k.KeepText {
		r.Result = result
	}
}

// WithoutResult returns a record as those who are not admins may see it:
// without the tool's result, and without the words of the hooks that read it.
func (f Found) WithoutResult() (Found, error) {
	if !bytes.Contains(f.JSON, []byte(AgentToolExecution)) {
		return f, nil
	}
	r, err := f.Record()
	if err != nil {
		return Found{}, err
	}
	if r.Event != AgentToolExecution || r.Result == nil && len(r.Hooks) == 0 {
		return f, nil
	}
	r.Result, r.ResultWithheld = nil, true
	for i := range r.Hooks {
		r.Reason, r.Hooks[i].Reason = "", ""
	}
	shown, err := r.encode()
	return Found{ID: f.ID, JSON: shown}, err
}
