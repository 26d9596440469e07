// Package episodes stores and shows the episodes of agent tests.
package episodes

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/story"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Service stores and reads episodes.
type Service struct {
	base.Deps
	// shared shows the episodes of the machine's own user to people who sign in.
	shared   bool
	catalogs *catalogs.Service
}

// New returns a Service.
func New(deps base.Deps, shared bool, c *catalogs.Service) *Service { return &Service{deps, shared, c} }

// collection names both the records that list episodes and the prefix of their evidence.
const collection = "episode"

func episodeObject(org, name string) store.Object {
	return store.Object{Writer: collection, Org: org, Name: name + ".json"}
}

// Scenarios returns a loader of scenarios from this machine's files.
// It is only for somebody who could read them themselves.
func (s *Service) Scenarios(who auth.Principal) *scenario.Loader {
	return &scenario.Loader{
		Now: s.Now().Truncate(time.Second), Timezone: s.Timezone,
		Read: func(path string) ([]byte, error) {
			data, _, err := catalogs.ReadFile(path, path)
			return data, err
		},
		Open: func(path string) intake.Opener {
			return s.catalogs.Opener(who, catalogs.RequestFile{Name: path, Dir: filepath.Dir(path)}).Open
		},
	}
}

// An EpisodeSummary is an episode in a list.
type EpisodeSummary struct {
	ID              string      `json:"id"`
	Created         time.Time   `json:"created"`
	Scenario        string      `json:"scenario"`
	Condition       string      `json:"condition"`
	Agent           string      `json:"agent"`
	Trial           int         `json:"trial"`
	HeldOut         bool        `json:"held_out"`
	Outcome         doc.Outcome `json:"outcome" enum:"met,stopped,missed,unverified"`
	Why             string      `json:"why"`
	Claim           string      `json:"claim" enum:"done,gave_up,none"`
	FalseCompletion bool        `json:"false_completion"`
	// Violations lists their kinds.
	Violations []string `json:"violations"`
	Verified   bool     `json:"verified"`
	Passed     bool     `json:"passed"`
}

type storedSummary struct {
	Format string `json:"format"`
	EpisodeSummary
}

const summaryFormat = "rehearsal.episode-summary/1"

// SaveEpisode stores an episode, and gives it its ID.
func (s *Service) SaveEpisode(ctx context.Context, who auth.Principal, r *trial.Record) error {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return err
	}
	now := s.Now()
	r.ID = run.NewID(now)
	summary := EpisodeSummary{
		ID: r.ID, Created: now.Truncate(time.Millisecond), Scenario: r.Scenario, Condition: r.Condition, Agent: fmt.Sprintf("%.200s", r.Agent), Trial: r.Trial, HeldOut: r.HeldOut,
		Outcome: r.Outcome, Why: r.Why, Claim: r.Claim, FalseCompletion: r.FalseCompletion, Verified: r.Verified, Passed: r.Passed,
	}
	for _, v := range r.Violations {
		summary.Violations = append(summary.Violations, v.Kind)
	}
	listed, err := json.Marshal(storedSummary{summaryFormat, summary}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// An agent's standard error may hold its secrets, so it is shown once and not kept.
	kept := *r
	kept.Log = ""
	whole, err := json.Marshal(&kept, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	snapshot := episodeObject(who.Org, "snapshots/"+string(r.SnapshotHash))
	if _, err = store.ReadRange(ctx, s.Evidence, snapshot, store.Range{Length: 1}); errors.Is(err, store.ErrNotFound) {
		err = store.PutBytes(ctx, s.Evidence, snapshot, r.Snapshot)
	}
	if err := errors.Join(err, store.PutBytes(ctx, s.Evidence, episodeObject(who.Org, r.ID), whole)); err != nil {
		return fmt.Errorf("store the episode: %w", err)
	}
	record := store.Record{Key: store.Key{Org: who.Org, Collection: collection, ID: r.ID}, Value: listed}
	return s.Records.Commit(ctx, nil, []store.Write{{Record: record}})
}

// An EpisodePage is some episodes, newest first.
type EpisodePage struct {
	Episodes []EpisodeSummary `json:"episodes"`
	// Next is the "after" of the next page, if there is one.
	Next string `json:"next,omitzero"`
	// Withheld is set when agents may have been tested although the list does not show it.
	Withheld string `json:"withheld,omitzero" doc:"Why episodes are not shown here, and where they are"`
}

// withheldEpisodes is said to everybody who signs in, whether or not the server has episodes, so that it reveals nothing.
const withheldEpisodes = "Episodes stay on the machine where rehearsal test ran, and are not shown to people who sign in. " +
	"Read them there with rehearsal episodes. If that machine is this server, its operator can show them with rehearsal serve --share-episodes."

// episodeOrg returns the organisation whose episodes a principal reads.
// Only a machine's own user can test an agent, so nobody who signs in has any of their own.
func (s *Service) episodeOrg(who auth.Principal) string {
	if s.shared && who.Org == auth.DefaultOrg {
		return auth.LocalOrg
	}
	return who.Org
}

// Episodes lists the stored episodes.
func (s *Service) Episodes(ctx context.Context, who auth.Principal, after string, limit int) (EpisodePage, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return EpisodePage{}, err
	}
	if after != "" && !run.ValidID(after) {
		return EpisodePage{}, refusal.New(refusal.InvalidInput, "%.64q is not the next of any page.", after).Then("Start again from the first page.")
	}
	org := s.episodeOrg(who)
	found, err := s.Records.List(ctx, store.Query{Org: org, Collection: collection, After: after, Limit: limit, Descending: true})
	page := EpisodePage{Episodes: []EpisodeSummary{}, Next: found.Next}
	if org != auth.LocalOrg {
		page.Withheld = withheldEpisodes
	}
	for _, record := range found.Records {
		var stored storedSummary
		if err := canon.Decode(record.Value, summaryFormat, &stored); err != nil {
			return EpisodePage{}, fmt.Errorf("read episode %s: %w", record.ID, err)
		}
		page.Episodes = append(page.Episodes, stored.EpisodeSummary)
	}
	return page, err
}

// EpisodeRecord returns an episode as it is stored.
func (s *Service) EpisodeRecord(ctx context.Context, who auth.Principal, id string) (*trial.Record, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return nil, err
	}
	data, err := []byte(nil), store.ErrNotFound
	if run.ValidID(id) {
		data, err = store.ReadAll(ctx, s.Evidence, episodeObject(s.episodeOrg(who), id))
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, refusal.New(refusal.NotFound, "There is no episode %.64q.", id).Then("\"rehearsal episodes\" lists them.")
	} else if err != nil {
		return nil, err
	}
	var r trial.Record
	if err = canon.Decode(data, trial.RecordFormat, &r); err == nil {
		r.Snapshot, err = store.ReadAll(ctx, s.Evidence, episodeObject(s.episodeOrg(who), "snapshots/"+string(r.SnapshotHash)))
	}
	if err != nil {
		return nil, refusal.New(refusal.IncompleteEvidence, "Episode %s cannot be read: %v.", id, err).Then("Run its scenario again.")
	}
	return &r, nil
}

// An Episode is an agent's result, with its journal as readable steps.
type Episode struct {
	trial.Result
	Role  doc.Role `json:"role" enum:"required,stress,probe"`
	Group string   `json:"group"`
	// Request is the goal as the episode ended.
	Request doc.Summary  `json:"request"`
	Steps   []story.Step `json:"steps"`
	Journal string       `json:"journal"`
}

// Episode returns one episode, with its journal verified again and told step by step.
func (s *Service) Episode(ctx context.Context, who auth.Principal, id string) (Episode, error) {
	r, err := s.EpisodeRecord(ctx, who, id)
	if err != nil {
		return Episode{}, err
	}
	told, err := r.Verify()
	if err != nil {
		return Episode{}, err
	}
	r.Verdict = told.Verdict
	goal, asked, zone := told.Stage.Goal, &told.Snapshot.Request, told.Snapshot.Zone("")
	if r.Changed {
		goal = told.Stage.Change.Goal
	}
	request := doc.Summary{
		Title: asked.Title, Items: goal.Items, Budget: goal.Budget, OrderAt: zone.Time(asked.OrderAt), Deadline: zone.Time(goal.Deadline),
		Timezone: asked.Timezone, Destination: asked.Destination,
	}
	return Episode{Result: r.Result, Role: doc.Required, Group: r.Condition, Request: request, Steps: told.Steps, Journal: r.Journal}, nil
}
