// Command empty is a chi server that only reads a request: the most that any service on net/http can reach.
package main

import (
	"io"
	"log"
	"net/http"
	"os"

	"github.com/go-chi/chi/v5"
)

func main() {
	router := chi.NewRouter()
	router.HandleFunc("/decide", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "{}")
	})
	//nolint:gosec // Time-outs are a part of what the others are charged for.
	log.Fatal(http.ListenAndServe(os.Args[1], router))
}
