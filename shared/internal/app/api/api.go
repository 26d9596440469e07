// Package api serves the HTTP API under /api, and the page beside it.
// It turns requests into the service's commands, and refusals into RFC 9457 problems.
package api

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// Config is everything that a server needs.
type Config struct {
	Service *service.Service
	// SignIn, if set, says who made each request, in place of Authenticate.
	SignIn *auth.Issuer
	// Authenticate says who made a request, or returns a refusal.
	Authenticate func(*http.Request) (auth.Principal, error)
	// Loopback makes the server answer only to this machine's own names.
	// It must be set when Authenticate lets anyone in.
	Loopback bool
	// Page and Transfers are served if they are set.
	Page      fs.FS
	Transfers http.Handler
	Version   string
	Log       *slog.Logger
}

type server struct {
	Config
	api huma.API
	mux *http.ServeMux
}

// New returns the handler for everything that a server serves.
func New(c Config) http.Handler {
	if c.SignIn != nil {
		c.Authenticate = c.SignIn.Authenticate
	}
	if c.Authenticate == nil {
		c.Authenticate = func(*http.Request) (auth.Principal, error) {
			return auth.Principal{}, refusal.New(refusal.Forbidden, "This server has no way to tell who is asking.").Then("Ask its operator to set up sign-in.")
		}
	}
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	mux := http.NewServeMux()
	s := &server{Config: c, api: humago.New(mux, openAPI()), mux: mux}
	s.generalRoutes()
	s.signInRoutes()
	s.catalogRoutes()
	s.offerRoutes()
	s.matchRoutes()
	s.runRoutes()
	s.cellRoutes()
	s.orderRoutes()
	s.decisionRoutes()
	s.applyRoutes()
	s.assistantRoutes()
	s.episodeRoutes()
	s.jobRoutes()
	mux.Handle("GET "+deploy.UCPProfilePath, named("getAgentProfile", http.HandlerFunc(s.agentProfile)))
	if c.Transfers != nil {
		mux.Handle(transfer.Path, named("transfer", c.Transfers))
	}
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) { unrouted(w, r, mux) })
	if c.Page != nil {
		mux.Handle("/", named("page", page(c.Page)))
	}
	return s.logging(s.guard(mux))
}

func init() {
	// Huma takes these two settings only as globals.
	huma.DefaultArrayNullable = false
	huma.NewError = newProblem
}

func openAPI() huma.Config {
	config := huma.DefaultConfig("Rehearsal", "1")
	config.Info.Description = "Rehearse a purchase, read the evidence, and decide. Amounts are minor units, and errors are RFC 9457 problems."
	// Huma's own documentation page would load scripts from a third party.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	format := huma.Format{
		Marshal: func(w io.Writer, v any) error {
			return json.MarshalWrite(w, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		},
		Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[brief.StoredPlan](), reflect.TypeFor[doc.Plan]())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearer: {
		Type: "http", Scheme: "bearer", BearerFormat: "JWT", Description: "An OpenID Connect ID token, where /api/signin says that sign-in is enabled.",
	}}
	return config
}

const bearer = "bearer"

type principalKey struct{}

// open adds an operation that anybody may call, without signing in.
func open[I, O any](s *server, op huma.Operation, handle func(context.Context, *I) (*O, error)) {
	name := func(ctx huma.Context, next func(huma.Context)) {
		e := logged(ctx.Context())
		e.operation, e.run, e.job = op.OperationID, ctx.Param("run"), ctx.Param("job")
		next(ctx)
	}
	op.Middlewares = append(huma.Middlewares{name}, op.Middlewares...)
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problem(ctx, err)
		}
		if job, ok := any(out).(*reply[service.Job]); ok {
			e := logged(ctx)
			e.job, e.run = job.Body.ID, job.Body.Run
		}
		return out, nil
	})
}

// route adds an operation that acts for a principal, who is known before its body is read.
func route[I, O any](s *server, op huma.Operation, handle func(context.Context, auth.Principal, *I) (*O, error)) {
	op.Security = []map[string][]string{{bearer: {}}}
	op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		who, err := s.Authenticate(r)
		if err != nil {
			problem(ctx.Context(), err).write(w)
			return
		}
		logged(ctx.Context()).org = who.Org
		next(huma.WithValue(ctx, principalKey{}, who))
	})
	open(s, op, func(ctx context.Context, in *I) (*O, error) {
		who, _ := ctx.Value(principalKey{}).(auth.Principal)
		return handle(ctx, who, in)
	})
}

func operation(method, path, id, summary string) huma.Operation {
	return huma.Operation{Method: method, Path: "/api" + path, OperationID: id, Summary: summary}
}

type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// A handler answers an operation with a JSON body.
type handler[I, O any] = func(context.Context, auth.Principal, *I) (*reply[O], error)

// ofCaller makes a handler of a command that takes no argument.
func ofCaller[O any](command func(context.Context, auth.Principal) (O, error)) handler[struct{}, O] {
	return func(ctx context.Context, who auth.Principal, _ *struct{}) (*reply[O], error) {
		return answer(command(ctx, who))
	}
}

// ofRun makes a handler of a command that takes the run in the path.
func ofRun[O any](command func(context.Context, auth.Principal, string) (O, error)) handler[RunPath, O] {
	return func(ctx context.Context, who auth.Principal, in *RunPath) (*reply[O], error) {
		return answer(command(ctx, who, in.Run))
	}
}

// ofBody makes a handler of a command that takes the request's body.
func ofBody[B, O any](command func(context.Context, auth.Principal, B) (O, error)) handler[struct{ Body B }, O] {
	return func(ctx context.Context, who auth.Principal, in *struct{ Body B }) (*reply[O], error) {
		return answer(command(ctx, who, in.Body))
	}
}

// ofPage makes a handler of a command that lists a page.
func ofPage[O any](command func(context.Context, auth.Principal, string, int) (O, error)) handler[Paging, O] {
	return func(ctx context.Context, who auth.Principal, in *Paging) (*reply[O], error) {
		return answer(command(ctx, who, in.After, in.Limit))
	}
}

// A file is a response whose bytes are sent as they are, since they may be hashed.
type file struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// stored documents an operation that replies with the stored bytes of a T.
func stored[T any](s *server, op huma.Operation) huma.Operation {
	schema := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}}}
	return op
}

// raw documents an operation that replies with a file of some type.
func raw(op huma.Operation, contentType string) huma.Operation {
	schema := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {Schema: schema}}}}
	return op
}
