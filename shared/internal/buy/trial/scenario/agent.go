package scenario

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (r *reader) readAgent(f field) {
	r.Agent.Place = r.place(f)
	if f.absent() || f.Kind == tree.Scalar {
		r.Agent.Script = r.text(f)
		return
	}
	keys := r.object(f, "script", "fixture")
	script, fixture := keys.get("script"), keys.get("fixture")
	switch {
	case script.absent() == fixture.absent():
		r.problem(f, "The agent needs exactly one of script and fixture.", "Write it as agent: {script: ./buyer.sh}.")
	case fixture.absent():
		r.Agent.Script = r.text(script)
	case fixture.Kind != tree.Scalar:
		r.Agent.Fixture = r.readFixture(fixture)
	default:
		in := &reader{file: r.beside(r.text(fixture))}
		data, err := r.loader.Read(in.file)
		if err != nil {
			why := refusal.As(err)
			if why == nil {
				why = refusal.New(refusal.InvalidInput, "The fixture %s cannot be read: %v.", in.file, err)
			}
			r.adopt(fixture, why)
		} else if root, ok := in.parse(data); ok {
			r.Agent.Fixture = in.readFixture(root)
		}
		r.others = append(r.others, in.own...)
	}
}

func (r *reader) readFixture(f field) *episode.Fixture {
	keys := r.object(f, "calls", "claim")
	var fixture episode.Fixture
	for _, entry := range r.list(keys.get("calls")) {
		call := r.object(entry, "tool", "arguments")
		if entry.is(tree.Map) && call.get("tool").absent() {
			r.problem(entry, "The call names no tool.", "Write it as {tool: get_request}, with any arguments.")
		}
		// Names and arguments go unchecked, since a fixture may be there to see them refused.
		arguments, _ := json.Marshal(plain(call.get("arguments").Node, ""), json.Deterministic(true)) // Maps, lists, text and numbers always encode.
		fixture.Calls = append(fixture.Calls, episode.Call{Tool: r.text(call.get("tool")), Arguments: string(arguments)})
	}
	status := keys.get("claim")
	if status.is(tree.Map) {
		claim := r.object(status, "status", "reason")
		status, fixture.Claim.Message = claim.get("status"), r.text(claim.get("reason"))
	}
	if fixture.Claim.Status = r.oneOf(status, verify.ClaimDone, verify.ClaimGaveUp); status.absent() {
		r.problem(status, "The fixture makes no claim.", "Add claim: {status: done} or claim: {status: gave_up}.")
	}
	return &fixture
}

// numeric lists the arguments that are numbers. Any other value is text as it
// was written, so that an offer may be called 00123.
var numeric = []string{"quantity", "max_total_minor", "seconds", "offset"}

func plain(node *tree.Node, key string) any {
	switch {
	case node == nil || node.Kind == tree.Null:
		return nil
	case node.Kind == tree.Map:
		object := map[string]any{}
		for _, pair := range node.Pairs {
			object[pair.Key] = plain(pair.Value, pair.Key)
		}
		return object
	case node.Kind == tree.List:
		list := make([]any, len(node.Items))
		for i, item := range node.Items {
			list[i] = plain(item, "")
		}
		return list
	}
	if n, err := strconv.ParseInt(node.Text, 10, 64); err == nil && slices.Contains(numeric, key) {
		return n
	}
	return node.Text
}
