package purchases

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A storedRequest is what a run's manifest keeps of its submission, so that it can be rehearsed again.
// Requests for approval are compared by its hash, so its keys and their order must not change.
// The fields mean what they do in a [Submission].
type storedRequest struct {
	catalogs.RequestFile
	Rest     bool                 `json:"rest,omitzero"`
	Without  []string             `json:"without,omitempty"`
	Earlier  string               `json:"earlier,omitzero"`
	Timezone string               `json:"timezone,omitzero"`
	Within   int64                `json:"within,omitzero"`
	Model    *bool                `json:"model,omitzero"`
	Plans    []suggest.Suggestion `json:"plans,omitempty"`
}

// parse reads the request as of a moment. Its problems are left for the freeze to report.
func (req *storedRequest) parse(now time.Time) *request.Request {
	r, _ := request.Read("", req.Request, request.Defaults{Now: now, Timezone: req.Timezone})
	return r
}

// An origin is what a run was frozen from.
type origin struct {
	storedRequest
	recipe intake.Recipe
	// notes describe the recipe's catalogs as they were then.
	notes []doc.CatalogNote
}

func readOrigin(ctx context.Context, r evidence.Run) (o origin, _ error) {
	manifest, err := r.Manifest(ctx)
	if err != nil {
		return o, err
	}
	o.notes = manifest.Origin.Catalogs
	err = errors.Join(json.Unmarshal(manifest.Submission, &o.storedRequest), json.Unmarshal(manifest.Recipe, &o.recipe))
	return o, err
}

func (s *Service) frozenSnapshot(ctx context.Context, org, id string) (*doc.Snapshot, error) {
	stored, err := s.evidence(org, id).Read(ctx, evidence.Snapshot)
	if err != nil {
		return nil, err
	}
	return doc.ReadSnapshot(stored)
}

// runInput is stored as a purchase's [run.Run.Input].
type runInput struct {
	ByName string `json:"by_name"`
	// Roles are those of whoever started the run. Earlier has the IDs of the people who started the runs that it was made from.
	Roles   []string `json:"roles,omitempty"`
	Earlier []string `json:"earlier,omitempty"`
	// MadeFrom is the run whose request this one repeats or changes.
	MadeFrom string `json:"made_from,omitzero"`
	// RestOf is the purchase that a rest finishes, and Spent what that and its other rests had spent by then.
	RestOf string       `json:"rest_of,omitzero"`
	Spent  money.Amount `json:"spent,omitzero"`
	// Asked is true of a request for approval.
	Asked bool `json:"asked,omitzero"`
	// Ask is nil in a request for approval from a release that did not name a plan.
	Ask *askInput `json:"ask,omitzero"`
	// Told is set if shops were asked for quotes.
	Told *AskedShops `json:"told,omitzero"`
}

func inputOf(record run.Run) (input runInput) {
	_ = json.Unmarshal(record.Input, &input) // It is valid JSON, and only freeze writes it.
	return input
}

// startersOf returns the IDs of those who started a run or one that it was made from, so that the rules can bar them from
// approving.
func startersOf(record run.Run) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(inputOf(record).Earlier, record.By))))
}
