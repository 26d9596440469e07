package purchases

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Submission is the command to rehearse. One of Request, Example and Again is set.
type Submission struct {
	// The first five fields are those of a [catalogs.RequestFile].
	Request []byte                `json:"request,omitzero"`
	Name    string                `json:"name,omitzero"`
	Dir     string                `json:"dir,omitzero"`
	Files   []catalogs.Attachment `json:"files,omitempty"`
	Example string                `json:"example,omitzero"`
	// Again names a run whose request is to be rehearsed with today's catalogs.
	Again string `json:"again,omitzero"`
	// Amend changes that request.
	Amend Amendments `json:"amend,omitzero"`
	// Take is the ID of one of that run's remedies, which changes the request too.
	Take string `json:"take,omitzero"`
	// Rest rehearses only what that run's purchase still lacks, and Without leaves some suppliers out of it.
	// A run that is made from a rest is one too.
	Rest    bool     `json:"rest,omitzero"`
	Without []string `json:"without,omitempty"`
	// Earlier names the run that this one is made from, and is compared with. Again implies it.
	Earlier string `json:"earlier,omitzero"`
	// Timezone is used for a request that names none, in place of the service's.
	Timezone string `json:"timezone,omitzero"`
	// Within, in seconds, makes it a request for approval. Its report lasts that
	// long, and its orders are rehearsed as placed no earlier than the end of that.
	Within int64 `json:"within,omitzero"`
	// Plan names the plan to approve, as the run under Again has it. Without it, that is the recommended one.
	Plan string `json:"plan,omitzero"`
	// Model asks for a model's plan, or for none. Unset, a model takes part if one is set up.
	Model *bool `json:"model,omitzero"`
	// Plans are an assistant's own, to be rehearsed beside the others.
	Plans []suggest.Suggestion `json:"plans,omitempty"`
	// Key, if set, makes a repeat of this submission return the first run.
	Key string `json:"key,omitzero"`

	parsed *request.Request
}

// Parse reads the request, the first time that it is called, for a client that needs to know its files and shops
// before sending it. Its problems are left for the server to report.
func (sub *Submission) Parse() *request.Request {
	if sub.parsed == nil {
		sub.parsed, _ = request.Read(sub.Name, sub.Request, request.Defaults{Now: time.Now(), Timezone: cmp.Or(sub.Timezone, "UTC")})
	}
	return sub.parsed
}

// File returns the request's text, and what the paths in it stand for.
func (sub Submission) File() catalogs.RequestFile {
	return catalogs.RequestFile{Request: sub.Request, Name: sub.Name, Dir: sub.Dir, Files: sub.Files, Example: sub.Example}
}

// fingerprint tells a repeat of a submission from another use of its key. It is stored and compared by
// later releases, so a new field of Submission must be left out of the JSON when it is not set.
func (sub Submission) fingerprint() (string, error) {
	encoded, err := json.Marshal(sub, json.Deterministic(true))
	if err != nil {
		return "", refusal.New(refusal.InvalidInput, "The request's name or folder is not UTF-8.").Then("Rename it.")
	}
	return string(canon.Sum(encoded)), nil
}

// A resolvedRequest is what a submission comes to once its example or earlier run has been read, and its changes made.
type resolvedRequest struct {
	storedRequest
	// starters becomes [runInput.Earlier].
	starters []string
	// remainder is set for a rest.
	remainder *remainder
}

// resolve works out the request that a submission stands for.
func (s *Service) resolve(ctx context.Context, who auth.Principal, sub Submission) (req resolvedRequest, err error) {
	req.storedRequest = storedRequest{
		RequestFile: sub.File(), Rest: sub.Rest, Without: sub.Without, Earlier: sub.Earlier,
		Timezone: cmp.Or(sub.Timezone, s.Timezone), Within: sub.Within, Model: sub.Model, Plans: sub.Plans,
	}
	if sub.Earlier != "" {
		record, err := s.record(ctx, who.Org, sub.Earlier)
		if err != nil {
			return req, err
		}
		req.starters = startersOf(record)
	}
	switch {
	case sub.Again != "":
		return s.again(ctx, who, sub)
	case !sub.Amend.none() || sub.Take != "" || sub.Amend.Lists != nil:
		return req, refusal.New(refusal.InvalidInput, "Only an earlier run's request can be amended.").Then("Name that run under again, or change the request itself.")
	case sub.Example != "":
		if req.Request, err = example.Read(sub.Example, example.RequestFile); err != nil {
			var names []string
			for _, e := range example.All() {
				names = append(names, e.Name)
			}
			return req, refusal.New(refusal.InvalidInput, "There is no example %.64q.", sub.Example).Then("The examples are %s.", words.List(names))
		}
	}
	err = s.inheritRest(ctx, who.Org, &req)
	return req, err
}

// input returns a request as package intake takes it.
func (s *Service) input(who auth.Principal, req resolvedRequest, now time.Time) intake.Input {
	in := s.catalogs.Input(who, req.RequestFile, now, req.Timezone)
	in.MaxValidFor, in.Within = s.config.MaxValidFor, time.Duration(min(req.Within, doc.MaxDelay))*time.Second
	if req.remainder != nil {
		in.Shown = req.remainder.shown
	}
	return in
}

// ReadRequest reads a request and its catalogs as a rehearsal would, and stores nothing.
func (s *Service) ReadRequest(ctx context.Context, who auth.Principal, sub Submission) (*doc.Snapshot, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return nil, err
	}
	frozen, err := intake.Freeze(ctx, s.catalogs.Input(who, sub.File(), s.Now(), s.Timezone))
	if err != nil {
		return nil, err
	}
	return frozen.Snapshot, nil
}
