package emulated

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

type object = map[string]any

// follow makes a request, and fails the test unless the status is of the wanted hundred.
func (h *home) follow(t *testing.T, link transfer.Link, body []byte, hundred int) []byte {
	t.Helper()
	if strings.HasPrefix(link.URL, "/") {
		link.URL = h.url + link.URL
	}
	r := must(http.NewRequestWithContext(t.Context(), link.Method, link.URL, bytes.NewReader(body)))
	for name, value := range link.Headers {
		r.Header.Set(name, value)
	}
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	data := must(io.ReadAll(reply.Body))
	if reply.StatusCode/100 != hundred/100 {
		t.Fatalf("%s %s: %s %.600s", link.Method, link.URL, reply.Status, data)
	}
	return data
}

// send calls the API as the user. A body that is not bytes goes as JSON.
func (h *home) send(t *testing.T, hundred int, request string, body any, headers ...map[string]string) []byte {
	t.Helper()
	method, route, _ := strings.Cut(request, " ")
	link := transfer.Link{Method: method, URL: "/api" + route, Headers: map[string]string{"Authorization": "Bearer " + h.token}}
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, link.Headers["Content-Type"] = must(json.Marshal(body)), "application/json"
	}
	for _, more := range headers {
		maps.Copy(link.Headers, more)
	}
	return h.follow(t, link, data, hundred)
}

func (h *home) ok(t *testing.T, request string, body any) []byte {
	t.Helper()
	return h.send(t, http.StatusOK, request, body)
}

func (h *home) refused(t *testing.T, want refusal.Code, request string, body any) {
	t.Helper()
	if got := h.send(t, http.StatusBadRequest, request, body); as[refusal.Error](got).Code != want {
		t.Errorf("%s: got %s, want %s", request, got, want)
	}
}

func as[T any](data []byte) (v T) {
	must(0, json.Unmarshal(data, &v))
	return v
}

// eventually gives up only after far longer than a loaded machine needs.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func camping(file string) []byte { return must(example.Read("camping", file)) }

// begin starts the camping request, with more lines, on a stored catalog of its own.
func (h *home) begin(t *testing.T, more string) string {
	t.Helper()
	h.ok(t, "PUT /catalogs/"+path.Base(t.Name()), camping("offers.csv"))
	request := strings.Replace(string(camping(example.RequestFile)), "offers.csv", path.Base(t.Name()), 1) + more
	return as[service.Run](h.ok(t, "POST /runs", object{"request": request})).ID
}

// await returns a run once it has ended, which must be with the given status.
func (h *home) await(t *testing.T, id string, want runs.Status) (run service.Run) {
	t.Helper()
	eventually(t, "run "+id, func() bool {
		run = as[service.Run](h.ok(t, "GET /runs/"+id, nil))
		return run.Status != runs.Running
	})
	if run.Status != want {
		t.Fatalf("the run is %s, want %s: %v", run.Status, want, run.Failure)
	}
	return run
}

func (h *home) job(t *testing.T, errand string, with object) service.Job {
	t.Helper()
	job := as[service.Job](h.ok(t, "POST /jobs", object{errand: with}))
	eventually(t, "a "+errand+" job", func() bool {
		job = as[service.Job](h.ok(t, "GET /jobs/"+job.ID, nil))
		return job.State != jobs.Running
	})
	if job.State != jobs.Done {
		t.Fatalf("the %s job failed: %v", errand, job.Failure)
	}
	return job
}

func (h *home) upload(t *testing.T, data []byte) jobs.Upload {
	t.Helper()
	upload := as[jobs.Upload](h.ok(t, "POST /uploads", object{"size": len(data)}))
	h.follow(t, upload.Link, data, http.StatusOK)
	return upload
}

func unzip(data []byte) map[string]string {
	files, archive := map[string]string{}, must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	for _, f := range archive.File {
		if !f.FileInfo().IsDir() {
			files[path.Base(f.Name)] = string(must(fs.ReadFile(archive, f.Name)))
		}
	}
	return files
}

type logLine struct {
	Level, Msg, Run, Task string
	Shard                 int
	text                  string
}

// logLines returns a log's lines of JSON; the emulator's own are not.
func logLines(file string) (lines []logLine) {
	for text := range strings.Lines(string(must(os.ReadFile(file)))) {
		if line := (logLine{text: text}); json.Unmarshal([]byte(text), &line, json.MatchCaseInsensitiveNames(true)) == nil {
			lines = append(lines, line)
		}
	}
	return lines
}
