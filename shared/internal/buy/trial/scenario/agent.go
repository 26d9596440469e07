package scenario

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (r *reader) readAgent(f form.Field) {
	r.Agent.Place = r.Place(f)
	if f.Absent() || f.Kind == tree.Scalar {
		r.Agent.Script = r.Text(f)
		return
	}
	keys := r.object(f, "script", "fixture")
	script, fixture := keys.Get("script"), keys.Get("fixture")
	switch {
	case script.Absent() == fixture.Absent():
		r.Report(f, "The agent needs exactly one of script and fixture.", "Write it as agent: {script: ./buyer.sh}.")
	case fixture.Absent():
		r.Agent.Script = r.Text(script)
	case fixture.Kind != tree.Scalar:
		r.Agent.Fixture = r.readFixture(fixture)
	default:
		in := &reader{Reader: form.Reader{File: r.resolvePath(r.Text(fixture)), Strict: true}}
		data, err := r.loader.Read(in.Reader.File)
		if err != nil {
			why := refusal.As(err)
			if why == nil {
				why = refusal.Invalid("The fixture %s cannot be read: %v.", in.Reader.File, err)
			}
			r.addRefusal(fixture, why)
		} else if root, ok := in.parse(data); ok {
			r.Agent.Fixture = in.readFixture(root)
		}
		r.others = append(r.others, in.Problems...)
	}
}

func (r *reader) readFixture(f form.Field) *episode.Fixture {
	keys := r.object(f, "calls", "claim")
	var fixture episode.Fixture
	for _, entry := range r.list(keys.Get("calls")) {
		call := r.object(entry, "tool", "arguments")
		if entry.Is(tree.Map) && call.Get("tool").Absent() {
			r.Report(entry, "The call names no tool.", "Write it as {tool: get_request}, with any arguments.")
		}
		// Names and arguments go unchecked, since a fixture may be there to see them refused.
		arguments, _ := json.Marshal(jsonValue(call.Get("arguments").Node, ""), json.Deterministic(true)) // Maps, lists, text and numbers always encode.
		fixture.Calls = append(fixture.Calls, episode.Call{Tool: r.Text(call.Get("tool")), Arguments: string(arguments)})
	}
	status := keys.Get("claim")
	if status.Is(tree.Map) {
		claim := r.object(status, "status", "reason")
		status, fixture.Claim.Message = claim.Get("status"), r.Text(claim.Get("reason"))
	}
	if fixture.Claim.Status = r.oneOf(status, verify.ClaimDone, verify.ClaimGaveUp); status.Absent() {
		r.Report(status, "The fixture makes no claim.", "Add claim: {status: done} or claim: {status: gave_up}.")
	}
	return &fixture
}

// numeric lists the arguments that are numbers. Any other value is text as it
// was written, so that an offer may be called 00123.
var numeric = []string{"quantity", "max_total_minor", "seconds", "offset"}

func jsonValue(node *tree.Node, key string) any {
	switch {
	case node == nil || node.Kind == tree.Null:
		return nil
	case node.Kind == tree.Map:
		object := map[string]any{}
		for _, pair := range node.Pairs {
			object[pair.Key] = jsonValue(pair.Value, pair.Key)
		}
		return object
	case node.Kind == tree.List:
		list := make([]any, len(node.Items))
		for i, item := range node.Items {
			list[i] = jsonValue(item, "")
		}
		return list
	}
	if n, err := strconv.ParseInt(node.Text, 10, 64); err == nil && slices.Contains(numeric, key) {
		return n
	}
	return node.Text
}
