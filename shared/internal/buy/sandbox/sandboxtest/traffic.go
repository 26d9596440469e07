// Package sandboxtest records what passes between a buyer and a sandbox.
package sandboxtest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

// Recorded also appends each exchange to the file that REHEARSAL_TEST_TRAFFIC
// names, if it is set, for test/ucp to hold to the protocol's schemas. The exchanges are
// of one release, and for one purpose, which is "quote" or "purchase".
func Recorded(t *testing.T, release, purpose string, box http.Handler) http.Handler {
	path := os.Getenv("REHEARSAL_TEST_TRAFFIC")
	if path == "" {
		return box
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request bytes.Buffer
		r.Body = io.NopCloser(io.TeeReader(r.Body, &request))
		reply := httptest.NewRecorder()
		box.ServeHTTP(reply, r)
		if err := json.NewEncoder(file).Encode(map[string]any{
			"test": t.Name(), "release": release, "purpose": purpose, "method": r.Method, "path": r.URL.Path, "headers": r.Header,
			"request": request.String(), "status": reply.Code, "reply": reply.Body.String(),
		}); err != nil {
			t.Error(err)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	})
}
