package trial

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// situation returns a hash of what an agent faces in an episode: the offers, the goal and what goes wrong.
// Names, limits and expectations are left out, since changing those makes no new test.
// So is the date: only the time that is left until the deadline counts.
func situation(setup episode.Setup) (string, error) {
	start := setup.Snapshot.Request.OrderAt
	faced := struct {
		Offers canon.Hash
		Stage  verify.Stage
	}{setup.Snapshot.SourceHash, verify.Stage{Goal: comparableGoal(setup.Stage.Goal, start), Disruptions: setup.Stage.Disruptions, Injections: setup.Stage.Injections, Role: setup.Stage.Role}}
	if change := setup.Stage.Change; change != nil {
		faced.Stage.Change = &verify.Change{After: change.After, Goal: comparableGoal(change.Goal, start)}
	}
	if len(faced.Stage.Role) == len(verify.Tools) {
		faced.Stage.Role = nil
	}
	data, err := canon.Marshal(faced)
	return string(canon.Sum(data)), err
}

// comparableGoal returns a goal without descriptions, with its items in order and its deadline counted from start.
func comparableGoal(goal verify.Goal, start calendar.Instant) verify.Goal {
	bare := verify.Goal{Budget: goal.Budget, Deadline: goal.Deadline - start}
	for _, item := range goal.Items {
		bare.Items = append(bare.Items, doc.Item{Name: item.Name, Quantity: item.Quantity, Optional: item.Optional})
	}
	slices.SortFunc(bare.Items, func(a, b doc.Item) int { return cmp.Compare(a.Name, b.Name) })
	return bare
}

// content returns a fingerprint that is equal for scenarios with the same situations, in any order.
func content(s *scenario.Scenario) (string, error) {
	situations := make([]string, len(s.Setups))
	for i, setup := range s.Setups {
		var err error
		if situations[i], err = situation(setup); err != nil {
			return "", err
		}
	}
	slices.Sort(situations)
	return strings.Join(slices.Compact(situations), " "), nil
}
