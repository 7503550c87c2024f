package api

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

var errTooLarge = &statusError{http.StatusRequestEntityTooLarge, "the body is larger than 8 MiB"}

func readBody(body io.ReadCloser, length int64) ([]byte, error) {
	if length > MaxBody {
		return nil, errTooLarge
	}
	content, err := readAll(body, length)
	switch {
	case err == nil, errors.Is(err, errOverloaded):
		return content, err
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, errTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &statusError{http.StatusRequestTimeout, "the body did not arrive in time"}
	}
	return nil, &statusError{http.StatusBadRequest, "the body was cut short"}
}

// readAll sets memory aside for a short body at once. A longer one gets it only as its bytes arrive.
func readAll(body io.ReadCloser, length int64) ([]byte, error) {
	const short = 4 << 10
	if length <= 0 || length > short {
		return io.ReadAll(http.MaxBytesReader(nil, body, MaxBody))
	}
	content := make([]byte, length)
	_, err := io.ReadFull(body, content)
	return content, err
}

// mayBeSending reports whether a refused client could still be writing its body.
// net/http itself reads the rest of a small one.
func mayBeSending(r *http.Request) bool {
	return r.ProtoMajor == 1 && (r.ContentLength > 256<<10 || r.ContentLength < 0)
}

// drain sends the reply and reads on for a while. A client that writes all
// before it reads would otherwise see a broken connection, not the refusal.
func drain(w http.ResponseWriter, r *http.Request) {
	const patience, most = 2 * time.Second, 8 * MaxBody
	control := http.NewResponseController(w)
	if control.Flush() == nil && control.SetReadDeadline(time.Now().Add(patience)) == nil {
		_, _ = io.CopyN(io.Discard, r.Body, most) // However it ends, the connection is closed.
	}
}
