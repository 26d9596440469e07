package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

type health struct {
	Status  string    `json:"status" enum:"ok"`
	Version string    `json:"version"`
	Now     time.Time `json:"now"`
}

type examples struct {
	Examples []example.Example `json:"examples"`
}

// identify notes who is calling an open operation, if they bear a token that is good.
func (s *server) identify(ctx huma.Context, next func(huma.Context)) {
	if r, _ := humago.Unwrap(ctx); r.Header.Get("Authorization") != "" {
		if who, err := s.Authenticate(r); err == nil {
			ctx = huma.WithValue(ctx, principalKey{}, who)
		}
	}
	next(ctx)
}

func (s *server) generalRoutes() {
	open(s, operation(http.MethodGet, "/health", "getHealth", "Say that the server is up, and what time it has"),
		func(context.Context, *struct{}) (*reply[health], error) {
			return answer(health{Status: "ok", Version: s.Version, Now: s.Service.Now()}, nil)
		})

	open(s, raw(operation(http.MethodGet, "/signing-key", "getSigningKey", "Get the public key that signs briefs, as PEM"), "application/x-pem-file"),
		func(ctx context.Context, _ *struct{}) (*file, error) {
			key, err := s.Service.PublicKey(ctx)
			return &file{ContentType: "application/x-pem-file", Body: key.PEM()}, err
		})

	verify := operation(http.MethodPost, "/verify", "verifyBrief", "Check a brief, as JSON or HTML; a bundle is checked by a job")
	verify.MaxBodyBytes = 4 << 20
	verify.Description = "It also says whether this server has revoked the brief. No sign-in is needed."
	verify.Middlewares = append(verify.Middlewares, s.identify)
	open(s, verify, func(ctx context.Context, in *struct {
		Name    string `query:"name" default:"brief" maxLength:"200" doc:"What problems call the file"`
		RawBody []byte `contentType:"application/octet-stream"`
	}) (*reply[audit.Verification], error) {
		who, _ := ctx.Value(principalKey{}).(auth.Principal)
		return answer(s.Service.VerifyBrief(ctx, who.Org, in.Name, in.RawBody))
	})
	// The check itself explains an empty file better than Huma would.
	s.api.OpenAPI().Paths[verify.Path].Post.RequestBody.Required = false

	route(s, operation(http.MethodGet, "/me", "getMe", "Say who is asking, and what they may do"),
		func(_ context.Context, who auth.Principal, _ *struct{}) (*reply[service.Me], error) {
			return answer(s.Service.Me(who), nil)
		})

	route(s, operation(http.MethodGet, "/examples", "listExamples", "List the built-in requests"),
		func(context.Context, auth.Principal, *struct{}) (*reply[examples], error) {
			return answer(examples{example.All()}, nil)
		})
}

// agentProfile is for merchants, who do not sign in. UCP requires that they may cache it.
func (s *server) agentProfile(w http.ResponseWriter, r *http.Request) {
	document, err := s.Service.AgentProfile(r.Context(), r.PathValue("release"))
	if err != nil {
		problem(r.Context(), err).write(w)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=300")
	_, _ = w.Write(document) // A merchant that has gone needs no answer.
}
