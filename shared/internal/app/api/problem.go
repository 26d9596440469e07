package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Failure is a problem as RFC 9457 has it, with a refusal's fields as extensions.
// It has no type of its own, so its title is the status's and its code tells it apart.
type Failure struct {
	Title    string            `json:"title"`
	Status   int               `json:"status"`
	Detail   string            `json:"detail"`
	Type     string            `json:"type"`
	Code     refusal.Code      `json:"code"`
	Remedy   string            `json:"remedy,omitzero"`
	Problems []refusal.Problem `json:"problems,omitempty"`
	Changes  []string          `json:"changes,omitempty"`
	RestOf   string            `json:"rest_of,omitzero" doc:"With already_applied: a part-bought run to finish, in place of buying again"`
	Fixes    []refusal.Fix     `json:"fixes,omitempty"`
}

func (f *Failure) Error() string { return f.Detail }

// GetStatus implements [huma.StatusError].
func (f *Failure) GetStatus() int { return f.Status }

// ContentType implements [huma.ContentTypeFilter].
func (f *Failure) ContentType(string) string { return "application/problem+json" }

func (f *Failure) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", f.ContentType(""))
	w.WriteHeader(f.Status)
	_ = json.MarshalWrite(w, f, jsontext.AllowInvalidUTF8(true)) // The caller has gone, if this fails.
}

// statuses gives the status of each refusal that is not a conflict with a run's state.
var statuses = map[refusal.Code]int{
	refusal.InvalidInput:    http.StatusUnprocessableEntity,
	refusal.LimitExceeded:   http.StatusUnprocessableEntity,
	refusal.KeyReused:       http.StatusUnprocessableEntity,
	refusal.NotFound:        http.StatusNotFound,
	refusal.NoBrief:         http.StatusNotFound,
	refusal.Forbidden:       http.StatusForbidden,
	refusal.Unauthenticated: http.StatusUnauthorized,
	refusal.TooManyRuns:     http.StatusTooManyRequests,
	refusal.Unavailable:     http.StatusServiceUnavailable,
	refusal.DataLost:        http.StatusServiceUnavailable,
	refusal.Internal:        http.StatusInternalServerError,
}

func failure(status int, why *refusal.Error) *Failure {
	return &Failure{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Detail: why.Message, Code: why.Code, Remedy: why.Remedy, Problems: why.Problems, Changes: why.Changes, RestOf: why.RestOf, Fixes: why.Fixes,
	}
}

func refuse(why *refusal.Error) *Failure {
	return failure(cmp.Or(statuses[why.Code], http.StatusConflict), why)
}

// problem returns what a caller may know of an error. The rest goes to the log.
func problem(ctx context.Context, err error) *Failure {
	why, e := cmp.Or(refusal.As(err), serverFailed()), logged(ctx)
	f := refuse(why)
	if e.code = why.Code; f.Status >= http.StatusInternalServerError && ctx.Err() == nil {
		e.cause = scrub(err.Error())
	}
	return f
}

func serverFailed() *refusal.Error {
	return refusal.New(refusal.Internal, "The server failed.").Then("Try again. If it goes on, the server's log has the cause.")
}

// newProblem makes a problem of the faults that Huma finds in a request before it reaches the service.
func newProblem(status int, message string, errs ...error) huma.StatusError {
	why := refusal.New(refusal.InvalidInput, "The request is not valid: %s.", message).Then("The API is described at /api/openapi.json.")
	switch {
	case status == http.StatusRequestEntityTooLarge:
		why.Code, why.Remedy = refusal.LimitExceeded, "Send less. A large file goes through /api/uploads."
	case status == http.StatusUnsupportedMediaType:
		why.Remedy, errs = "Send JSON, with Content-Type: application/json.", nil
	case status >= http.StatusInternalServerError:
		why, errs = serverFailed(), nil
	}
	for _, err := range errs {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			why.Problems = append(why.Problems, refusal.Problem{Place: refusal.Place{Field: detail.Location}, Message: plainly(detail.Message) + "."})
		}
	}
	return failure(status, why)
}

// plainly rewords a decoder's message, which names Go's packages and types.
func plainly(message string) string {
	if syntax, ok := strings.CutPrefix(message, "jsontext: "); ok {
		return "this is not JSON: " + syntax
	}
	if strings.HasPrefix(message, "json: ") {
		return "a value is out of range or of the wrong type"
	}
	return message
}

// unrouted answers a request under /api that no operation takes.
func unrouted(w http.ResponseWriter, r *http.Request, mux *http.ServeMux) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		probe := r.Clone(r.Context())
		probe.Method = method
		if _, pattern := mux.Handler(probe); pattern != r.Pattern {
			allowed = append(allowed, method)
		}
	}
	why := refusal.New(refusal.NotFound, "The API has no %s %.200s.", r.Method, r.URL.Path).Then("It is described at /api/openapi.json.")
	if len(allowed) == 0 {
		refuse(why).write(w)
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	failure(http.StatusMethodNotAllowed, why).write(w)
}
