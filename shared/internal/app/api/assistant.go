package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/mcp"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type topUp struct {
	Amount string `json:"amount" maxLength:"40" doc:"US dollars, such as 10 or 2.50"`
}

type modelChoice struct {
	Model string `json:"model" maxLength:"300" doc:"One of those that /api/model lists"`
}

func (s *server) assistantRoutes() {
	route(s, operation(http.MethodGet, "/model", "getModel", "Say whether a model is set up; none is called"), ofCaller(s.Service.Model))

	route(s, operation(http.MethodPost, "/model/check", "checkModel", "Have one model do a small task, on the allowance"),
		func(ctx context.Context, who auth.Principal, in *struct{ Body modelChoice }) (*reply[models.ModelCheck], error) {
			return answer(s.Service.CheckModel(ctx, who, in.Body.Model))
		})

	route(s, operation(http.MethodPost, "/drafts", "draftRequest", "Have the model turn a sentence into a request for a person to confirm; nothing is frozen"), ofBody(s.Service.Draft))

	route(s, operation(http.MethodGet, "/allowance", "getAllowance", "Get what models have spent and may spend, in US dollars"), ofCaller(s.Service.Allowance))

	route(s, operation(http.MethodPost, "/allowance/top-ups", "topUpAllowance", "Add to the allowance"),
		func(ctx context.Context, who auth.Principal, in *struct {
			Key  string `header:"Idempotency-Key" maxLength:"200"`
			Body topUp
		}) (*reply[allowance.Balance], error) {
			amount, err := usage.ParseAmount(in.Body.Amount)
			if err != nil {
				return nil, err
			}
			return answer(s.Service.TopUp(ctx, who, amount, cmp.Or(in.Key, rand.Text())))
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/snapshot", "getSnapshot", "Get a finished run's snapshot, as the bytes that were hashed"), "application/json"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*file, error) {
			data, err := s.Service.Snapshot(ctx, who, in.Run)
			return &file{ContentType: "application/json", Body: data}, err
		})

	s.mux.Handle("/api/mcp", named("mcp", http.HandlerFunc(s.serveMCP)))
}

func (s *server) serveMCP(w http.ResponseWriter, r *http.Request) {
	who, err := s.authenticateAssistant(w, r)
	if err != nil {
		problem(r.Context(), err).write(w)
		return
	}
	logged(r.Context()).org = who.Org
	session := mcp.Session{Backend: s.Service, Who: who, Site: func() (string, error) { return site(r) }, Version: s.Version, Log: s.Log}
	session.ServeHTTP(w, r)
}

// site returns the address by which a request's sender knows the page. The
// headers are the sender's to set, and only the sender is told the result.
func site(r *http.Request) (string, error) {
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	host := cmp.Or(r.Header.Get("X-Rehearsal-Host"), strings.TrimSpace(forwarded), r.Host)
	switch {
	case host == "" || strings.ContainsAny(host, "/\\@?# "):
		return "", refusal.New(refusal.InvalidInput, "The request names no host that a link could have.").Then("Check the proxy's X-Forwarded-Host.")
	case r.Header.Get("X-Forwarded-Proto") == "https" || r.TLS != nil || host != r.Host && r.Header.Get("X-Forwarded-Proto") == "":
		return "https://" + host, nil
	}
	return "http://" + host, nil
}
