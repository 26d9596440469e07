package api

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type acceptance struct {
	Plan string `json:"plan" minLength:"1"`
}

type accepted struct {
	Status      int
	ContentType string `header:"Content-Type"`
	Body        []byte
}

type declining struct {
	Reason string `json:"reason,omitzero"`
}

func (s *server) decisionRoutes() {
	route(s, operation(http.MethodGet, "/runs/{run}/changes", "getChanges", "Read a run's catalogs again and say what has changed, deciding nothing"), ofRun(s.Service.Changes))

	accept := operation(http.MethodPost, "/runs/{run}/accept", "acceptPlan", "Accept a plan and get its signed brief; nothing is ordered")
	accept.Description = "A refusal is a 409 whose code is source_changed, expired, not_qualifying, incomplete_evidence, already_decided, already_approved, other_plan, withdrawn or replaced."
	accept = stored[brief.Brief](s, accept)
	accept.Responses["202"] = &huma.Response{Description: "The approval is recorded, and other seats are still to be filled"}
	route(s, accept, func(ctx context.Context, who auth.Principal, in *struct {
		RunPath
		Body acceptance
	}) (*accepted, error) {
		data, err := s.Service.Accept(ctx, who, in.Run, in.Body.Plan)
		if data == nil {
			return &accepted{Status: http.StatusAccepted}, err
		}
		return &accepted{Status: http.StatusOK, ContentType: "application/json", Body: data}, err
	})

	route(s, operation(http.MethodPost, "/runs/{run}/decline", "declineRun", "Decline every plan of a run"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Body *declining
		}) (*reply[decision.Decision], error) {
			if in.Body == nil {
				in.Body = &declining{}
			}
			return answer(s.Service.Decline(ctx, who, in.Run, in.Body.Reason))
		})

	route(s, stored[brief.Brief](s, operation(http.MethodGet, "/runs/{run}/brief", "getBrief", "Get the signed brief")),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*file, error) {
			signed, err := s.Service.Brief(ctx, who, in.Run)
			if err != nil {
				return nil, err
			}
			return &file{ContentType: "application/json", Disposition: attachment(briefName(signed) + ".json"), Body: signed.JSON}, nil
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/brief.html", "getBriefPage", "Get the brief as a printable page"), "text/html"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*file, error) {
			signed, err := s.Service.Brief(ctx, who, in.Run)
			if err != nil {
				return nil, err
			}
			page, err := signed.HTML()
			return &file{ContentType: "text/html; charset=utf-8", Disposition: attachment(briefName(signed) + ".html"), Body: page}, err
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/bundle.zip", "getBundle", "Get a small run's evidence and brief as a zip; a large one is zipped by a job"), "application/zip"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*file, error) {
			var zip smallBuffer
			err := s.Service.Zip(ctx, who, in.Run, &zip)
			if errors.Is(err, errTooLarge) {
				err = refusal.New(refusal.LimitExceeded, "This run's bundle is too large to send at once.").Then("Start a job with a bundle errand, at /api/jobs.")
			}
			if err != nil {
				return nil, err
			}
			name, err := s.Service.ZipName(ctx, who, in.Run)
			return &file{ContentType: "application/zip", Disposition: attachment(name), Body: zip.data.Bytes()}, err
		})

	route(s, operation(http.MethodGet, "/runs/{run}/approvals", "getApprovals", "Get the seats that each plan needs, and who has filled them"), ofRun(s.Service.Approvals))

	route(s, operation(http.MethodDelete, "/runs/{run}/ask", "withdrawAsk", "Withdraw a request for approval, after which its run cannot be approved"), ofRun(s.Service.Withdraw))

	route(s, operation(http.MethodPost, "/runs/{run}/revoke", "revokeApproval", "Take back an approval, until its plan is applied"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Body *revoking
		}) (*reply[purchases.Approvals], error) {
			if in.Body == nil {
				in.Body = &revoking{}
			}
			return answer(s.Service.Revoke(ctx, who, in.Run, in.Body.By))
		})
}

// briefName returns the name of a downloaded brief, without its ending.
func briefName(b *brief.Signed) string {
	if b.RevokedAt.IsZero() {
		return "brief-" + b.Run
	}
	return "brief-" + b.Run + "-REVOKED"
}

// A smallBuffer holds no more than fits in a Lambda's reply once it is in base64.
type smallBuffer struct{ data bytes.Buffer }

var errTooLarge = errors.New("too large for one reply")

func (b *smallBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > 4<<20 {
		return 0, errTooLarge
	}
	return b.data.Write(p)
}

type revoking struct {
	By string `json:"by,omitzero" doc:"The id of the approver; the caller, if absent"`
}
