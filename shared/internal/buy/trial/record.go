package trial

import (
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/story"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// RecordFormat is the format of a stored [Record].
const RecordFormat = "rehearsal.episode/1"

// A Record is an episode as it is stored: all that is needed to judge or replay it.
type Record struct {
	Format string `json:"format"`
	Result `json:"result"`
	// Now and Timezone are what the request was read with.
	Now      time.Time `json:"now"`
	Timezone string    `json:"timezone"`
	// Snapshot is stored apart, by its hash, since many episodes share one.
	SnapshotHash canon.Hash `json:"snapshot_hash"`
	Snapshot     []byte     `json:"-"`
	Stage        string     `json:"stage"`
	Hosts        []string   `json:"hosts,omitempty"`
	Journal      string     `json:"journal"`
}

// Verified is a stored episode whose journal has been checked again, with its steps described.
type Verified struct {
	episode.Setup
	Verdict verify.Verdict
	Steps   []story.Step
}

// Verify checks the record's journal, and refuses one that has been changed.
func (r *Record) Verify() (*Verified, error) {
	damaged := func(cause error) error {
		return refusal.New(refusal.IncompleteEvidence, "Episode %s cannot be trusted: %v.", r.ID, cause).Then("Run its scenario again.")
	}
	s, err := doc.ReadSnapshot(r.Snapshot)
	if err != nil {
		return nil, damaged(err)
	}
	stage, err := verify.ReadStage([]byte(r.Stage), s)
	if err != nil {
		return nil, damaged(err)
	}
	verdict, fault := verify.Episode(s, stage, []byte(r.Journal))
	if fault != nil {
		return nil, damaged(fault)
	}
	if verdict.Head != r.Head {
		return nil, damaged(fmt.Errorf("its journal ends in %s, and %s was recorded", verdict.Head, r.Head))
	}
	steps, err := story.TellEpisode(s, stage, &verdict, []byte(r.Journal))
	return &Verified{episode.Setup{Snapshot: s, Stage: stage, Hosts: r.Hosts}, verdict, steps}, err
}
