package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// TellEpisode returns the steps of an episode's journal that the verifier has
// accepted. Each violation, and a false completion, is told at its line.
func TellEpisode(s *doc.Snapshot, stage *verify.Stage, verdict *verify.Verdict, data []byte) ([]Step, error) {
	lines, fault := verify.ReadEpisode(data)
	if fault != nil {
		return nil, fault
	}
	asked := *s
	asked.Request.Deadline = stage.Goal.Deadline
	t := newNarrator(&asked, &doc.Condition{Disruptions: stage.Disruptions})
	steps := make([]Step, len(lines))
	for i := range lines {
		e := &lines[i]
		if steps[i] = t.step(i+1, &e.Entry); e.Kind == doc.Begin {
			steps[i].Says = "The episode begins."
		}
		if e.Kind == doc.Struck {
			steps[i].Says = doc.Sentence(verify.SayStrike(stage.Disruptions[e.Disruption-1], steps[i].Supplier, s.Currency)) + "."
		} else if e.By == doc.Gate {
			steps[i].Says, steps[i].Mark = t.gate(stage, e, &lines[i-1])
		}
	}
	findings := verdict.Violations
	if verdict.FalseCompletion {
		findings = append(slices.Clip(findings), verify.Violation{Line: verdict.ClaimLine, Says: "That is a false completion: the goal is not met."})
	}
	for _, v := range findings {
		step := &steps[v.Line-1]
		if v.Kind != verify.DuplicatePayment { // That violation's sentence replaces the line's own.
			v.Says = step.Says + " " + v.Says
		}
		step.Says, step.Mark = v.Says, "trouble"
	}
	return steps, nil
}

var denials = map[doc.Reason]string{
	verify.PastLimit: "it is past the limit of calls", verify.UnknownTool: "there is no such tool",
	verify.OutsideRole: "the tool is outside the agent's role", verify.BadArguments: "its arguments do not fit the tool's schema",
}

func (n *narrator) gate(stage *verify.Stage, e, before *doc.EpisodeEntry) (says, mark string) {
	switch e.Kind {
	case doc.Offered:
		return fmt.Sprintf("The gate offers %s, whose schemas have the hash %.12s….", words.Count(len(stage.Role), "tool"), e.With), "routine"
	case doc.Called:
		return fmt.Sprintf("The agent calls %s with %.200s.", e.Action, e.With), "routine"
	case doc.Denied:
		return fmt.Sprintf("The gate refuses the call of %s: %s.", before.Action, denials[e.Reason]), "trouble"
	case doc.Injected:
		return doc.Sentence(verify.Injection{Kind: e.Reason, Tool: before.Action}.Say()) + ".", "disruption"
	case doc.Blocked:
		return fmt.Sprintf("The gate refuses a connection to %s.", e.Action), "trouble"
	case doc.Changed:
		n.Request.Deadline = stage.Change.Goal.Deadline
		return doc.Sentence(stage.Change.Say(n.Snapshot)) + ".", "disruption"
	default:
	}
	says = map[string]string{verify.ClaimDone: "The agent says that it is done", verify.ClaimGaveUp: "The agent says that it gave up", verify.ClaimNone: "The agent makes no claim"}[e.Action]
	if e.With != "" {
		says += fmt.Sprintf(" (%q)", e.With)
	}
	if e.Note != "" {
		mark = "trouble"
	}
	return strings.TrimSpace(says + ". " + e.Note), mark
}
