package api_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const campingRun = `{"example":"camping"}`

// A site is a whole server on a data folder, as one caller sees it.
type site struct {
	*testing.T
	home    *home.Home
	handler http.Handler
	log     *logBuffer
	headers []string
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

// openSite has no sign-in unless settings give it. adjust may be nil.
func openSite(t *testing.T, settings auth.Settings, adjust func(*service.Config)) site {
	t.Helper()
	s := site{T: t, log: &logBuffer{}}
	log := slog.New(slog.NewJSONHandler(s.log, nil))
	var err error
	if s.home, err = home.Open(t.TempDir(), home.Options{Serving: true, Log: log, Adjust: adjust}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.home.Close() })
	config := api.Config{
		Service: s.home.Service, Transfers: s.home.Transfers, Log: log, Loopback: !settings.Enabled(),
		Page:         fstest.MapFS{"index.html": {Data: []byte("<p>page")}, "assets/a.js": {Data: []byte("script")}},
		Authenticate: func(*http.Request) (auth.Principal, error) { return home.Person(), nil },
	}
	if settings.Enabled() {
		config.SignIn = auth.NewIssuer(settings)
	}
	s.handler = api.New(config)
	return s
}

// with adds headers, as names and values in turn.
func (s site) with(headers ...string) site {
	s.headers = append(headers, s.headers...)
	return s
}

func (s site) bearing(token string) site { return s.with("Authorization", "Bearer "+token) }

// do makes a request such as "GET /api/runs".
func (s site) do(line, body string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Host = "localhost:8080"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(s.headers); i += 2 {
		if r.Header.Set(s.headers[i], s.headers[i+1]); s.headers[i] == "Host" {
			r.Host = s.headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, r)
	return w
}

func (s site) want(status int, line, body string) string {
	s.Helper()
	w := s.do(line, body)
	if w.Code != status {
		s.Fatalf("%s: status %d, want %d: %.500s", line, w.Code, status, w.Body)
	}
	return w.Body.String()
}

func decoded[T any](s site, status int, line, body string) (v T) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.want(status, line, body)), &v); err != nil {
		s.Fatalf("%s: %v", line, err)
	}
	return v
}

// refuses checks for a whole problem, with nothing of Go's in it.
func (s site) refuses(status int, code refusal.Code, line, body string) (f api.Failure) {
	s.Helper()
	w := s.do(line, body)
	text := w.Body.String()
	err := json.Unmarshal(w.Body.Bytes(), &f)
	if err != nil || w.Code != status || f.Status != status || f.Code != code || f.Detail == "" || f.Title == "" || f.Type == "" ||
		w.Header().Get("Content-Type") != "application/problem+json" || (w.Header().Get("WWW-Authenticate") != "") != (status == 401) {
		s.Errorf("%s: got %d %v %.500s, want %d %s", line, w.Code, w.Header(), text, status, code)
	}
	for _, internal := range []string{"jsontext", "Go ", " api.", "service.", "goroutine"} {
		if strings.Contains(text, internal) {
			s.Errorf("%s: the answer has %q: %s", line, internal, text)
		}
	}
	return f
}

// finish starts a run and returns its path once it has ended.
func (s site) finish(body string) string {
	s.Helper()
	return s.awaitRun(decoded[service.Run](s, 201, "POST /api/runs", body).ID)
}

func (s site) awaitRun(id string) string {
	s.Helper()
	for decoded[service.Run](s, 200, "GET /api/runs/"+id, "").Status == runs.Running {
		time.Sleep(5 * time.Millisecond)
	}
	return "/api/runs/" + id
}

func (s site) job(line, body string) service.Job {
	s.Helper()
	job := decoded[service.Job](s, 202, line, body)
	for job.State == jobs.Running {
		time.Sleep(2 * time.Millisecond)
		job = decoded[service.Job](s, 200, "GET /api/jobs/"+job.ID, "")
	}
	return job
}

func (s site) upload(data string) jobs.Upload {
	s.Helper()
	place := decoded[jobs.Upload](s, 200, "POST /api/uploads", asJSON(map[string]int{"size": len(data)}))
	s.want(200, "PUT "+place.Link.URL, data)
	return place
}

func asJSON(v any) string {
	var b bytes.Buffer
	if err := json.MarshalWrite(&b, v); err != nil {
		panic(err)
	}
	return b.String()
}

func campingFile(name string) string {
	data, err := example.Read("camping", name)
	if err != nil {
		panic(err)
	}
	return string(data)
}
