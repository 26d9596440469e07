package doc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// A Grid is a run's cells: every plan under every condition, numbered in order
// of plan and then condition, and after those the probes.
type Grid struct {
	Snapshot *Snapshot
	Proposal
	ConditionSet
	PlansHash, ConditionsHash canon.Hash
}

// The names of a run's files in a bundle.
const (
	SnapshotFile   = "snapshot.json"
	PlansFile      = "plans.json"
	ConditionsFile = "conditions.json"
	ReportFile     = "report.json"
	CellsFile      = "cells.jsonl"
	ProbesFile     = "probes.jsonl"
)

// A FileError is what is wrong with one of a run's files.
type FileError struct {
	File string
	Err  error
}

func (e *FileError) Error() string { return e.File + ": " + e.Err.Error() }

func (e *FileError) Unwrap() error { return e.Err }

// ReadGrid decodes the three stored documents that fix a run's cells. Its error is a [*FileError].
func ReadGrid(snapshot, plans, conditions []byte) (*Grid, error) {
	g := &Grid{PlansHash: canon.Sum(plans), ConditionsHash: canon.Sum(conditions)}
	var err error
	if g.Snapshot, err = ReadSnapshot(snapshot); err != nil {
		return nil, &FileError{SnapshotFile, err}
	}
	if g.Proposal, err = ReadPlans(plans, g.Snapshot); err != nil {
		return nil, &FileError{PlansFile, err}
	}
	if g.ConditionSet, err = ReadConditions(conditions); err == nil {
		err = g.checkConditions()
	}
	if err != nil {
		return nil, &FileError{ConditionsFile, err}
	}
	return g, nil
}

func (g *Grid) checkConditions() error {
	if len(g.Conditions) == 0 || !ascending(g.Conditions, func(c *Condition) string { return c.ID }) {
		return errors.New("its conditions are missing, or are not sorted by id")
	}
	for i, probe := range g.Probes {
		if probe.Role != Probe || g.PlanIndex(probe.Plan) < 0 || len(probe.Disruptions) != 1 || len(g.Probes)%2 != 0 {
			return fmt.Errorf("probe %q is malformed", probe.ID)
		}
		d, other := probe.Disruptions[0], g.Probes[i^1]
		if err := g.Snapshot.CheckDisruption(d); err != nil {
			return err
		}
		sameTarget := func(o Disruption) bool { return o.Kind == d.Kind && o.Supplier == d.Supplier && o.Item == d.Item }
		if other.Plan != probe.Plan || !slices.ContainsFunc(other.Disruptions, sameTarget) {
			return fmt.Errorf("probe %q has no partner", probe.ID)
		}
	}
	return nil
}

// Counted returns the number of cells that are not probes.
func (g *Grid) Counted() int { return len(g.Plans) * len(g.Conditions) }

// Len returns the number of cells.
func (g *Grid) Len() int { return g.Counted() + len(g.Probes) }

// At returns the plan and condition of a cell.
func (g *Grid) At(cell int) (*Plan, *Condition) {
	if n := cell - g.Counted(); n >= 0 {
		return g.Plans[g.PlanIndex(g.Probes[n].Plan)], &g.Probes[n]
	}
	return g.Plans[cell/len(g.Conditions)], &g.Conditions[cell%len(g.Conditions)]
}

// Find returns the number of a cell, or -1.
func (g *Grid) Find(plan, condition string) int {
	p := g.PlanIndex(plan)
	if c := search(g.Conditions, condition, func(c *Condition) string { return c.ID }); p >= 0 && c >= 0 {
		return p*len(g.Conditions) + c
	}
	if n := slices.IndexFunc(g.Probes, func(c Condition) bool { return c.Plan == plan && c.ID == condition }); n >= 0 {
		return g.Counted() + n
	}
	return -1
}

// PlanIndex returns the position of a plan, or -1.
func (p *Proposal) PlanIndex(id string) int {
	return search(p.Plans, id, func(p **Plan) string { return (*p).ID })
}

// A Shard is the cells from From up to To, whose journals share one file.
// Probes do not share a shard with other cells.
type Shard struct {
	From int `json:"from"`
	To   int `json:"to"`
}
