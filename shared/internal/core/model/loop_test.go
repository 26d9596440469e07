package model_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/files"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

type step struct {
	N int `json:"n"`
}

func echo(_ context.Context, in step) (step, error) { return in, nil }

var task = model.Task{System: "Count.", Prompt: "Go.", Tools: tool.Set{tool.New("look", "Looks.", echo), tool.New("done", "Ends.", echo)}, Goal: "done"}

// looking returns a script that looks some times, and then finishes.
func looking(times int) *modeltest.Script {
	var turns []modeltest.Turn
	for n := range times {
		turns = append(turns, modeltest.Calls("look", fmt.Sprintf(`{"n":%d}`, n)))
	}
	return modeltest.New(append(turns, modeltest.Calls("done", `{"n":0}`))...)
}

type rig struct {
	model.Caller
	log    allowance.CallLog
	ticket allowance.Ticket
}

func newRig(t *testing.T, script *modeltest.Script, env map[string]string) *rig {
	t.Helper()
	evidence, evidenceErr := files.Open(t.TempDir())
	records, recordsErr := sqlite.Open(filepath.Join(t.TempDir(), "records.db"))
	settings, err := usage.ReadSettings(func(name string) string { return env[name] })
	if err := errors.Join(evidenceErr, recordsErr, err); err != nil {
		t.Fatal(err)
	}
	defer records.Close()
	manager := allowance.Manager{Records: records, Evidence: evidence, Settings: settings, Now: time.Now}
	r := &rig{log: manager.CallLog("org", "run"), Caller: model.Caller{
		Models: settings.Models, Connect: script.Connect, Now: time.Now, Sleep: func(context.Context, time.Duration) error { return nil },
	}}
	if err = manager.Issue(t.Context(), "org", "run", nil); err == nil {
		r.ticket, err = r.log.Ticket(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) run(t *testing.T) (model.Ending, usage.Bill) {
	ending, err := r.Run(t.Context(), r.log, r.ticket, task)
	used, usedErr := r.log.Usage(t.Context())
	if err := errors.Join(err, usedErr); err != nil {
		t.Error(err)
	}
	return ending, used.Bill()
}

var cheap = map[string]string{usage.EnvModel: "openai:m price=1/1"}

func TestNoCallCouldPassALimit(t *testing.T) {
	for want, c := range map[string]struct {
		env   map[string]string
		calls int
	}{
		// A reply may have 4,096 tokens, at $0.0001 each, and each so far has had 100.
		"passed the $0.50 reserved": {map[string]string{usage.EnvModel: "openai:m price=0/100"}, 10},
		"passed the $0.40 reserved": {map[string]string{usage.EnvModel: "openai:m price=0/100", usage.EnvReserve: "0.40"}, 0},
		"limit of 20000 tokens":     {map[string]string{usage.EnvModel: "openai:m price=0/0", usage.EnvTokens: "20000", usage.EnvTurns: "50"}, 11},
		"limit of 2 turns":          {map[string]string{usage.EnvModel: "openai:m price=0/0", usage.EnvTurns: "2"}, 2},
	} {
		script := looking(50)
		if ending, bill := newRig(t, script, c.env).run(t); !strings.Contains(ending.Failure, want) || bill.Calls != c.calls || len(script.Requests()) != c.calls {
			t.Errorf("%s: got %q after %d calls", want, ending.Failure, bill.Calls)
		}
	}
}

func TestAModelThatHangsLeavesTimeForTheNext(t *testing.T) {
	script := modeltest.New(modeltest.Turn{Before: func(ctx context.Context) { <-ctx.Done() }})
	r := newRig(t, script, map[string]string{usage.EnvModel: "openai:a price=1/1, openai:b price=1/1", usage.EnvTime: "1s"})
	r.Now = func() time.Time { return time.Unix(0, 0) } // So that a slow machine uses none of the time.
	if ending, bill := r.run(t); !strings.Contains(ending.Failure, "did not answer in time") || !strings.Contains(ending.Detail, usage.EnvTime) ||
		bill.Unmetered != 2 || bill.Charged != usage.Dollar/2 {
		t.Errorf("got %q and %+v", ending.Failure, bill)
	}
}

func TestTimeIsCapped(t *testing.T) {
	r := newRig(t, looking(50), cheap)
	now := time.Now()
	r.Now = func() time.Time {
		now = now.Add(50 * time.Second)
		return now
	}
	if ending, bill := r.run(t); !strings.Contains(ending.Failure, "limit of 120 seconds") || bill.Calls != 3 {
		t.Errorf("got %q after %d calls", ending.Failure, bill.Calls)
	}
}

func TestTriesAtOnceAndLaterSpendNothingTwice(t *testing.T) {
	script := looking(5)
	r := newRig(t, script, cheap)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if ending, _ := r.run(t); ending.Failure != "" {
				t.Error(ending.Failure)
			}
		})
	}
	all.Wait()
	if ending, bill := r.run(t); ending.Failure != "" || bill.Calls != 6 || bill.Unmetered != 0 || len(script.Requests()) != 6 {
		t.Errorf("got %q and %+v after %d requests", ending.Failure, bill, len(script.Requests()))
	}
}

// dying stores nothing after some number of objects, as if its process had died.
type dying struct {
	store.Evidence
	left int
}

func (d *dying) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if d.left--; d.left < 0 {
		return errors.New("dead")
	}
	return d.Evidence.Put(ctx, o, write)
}

func TestEveryRequestIsAccountedForAfterACrashAtAnyWrite(t *testing.T) {
	for writes := range 6 {
		script := looking(2)
		r := newRig(t, script, cheap)
		doomed := r.log
		doomed.Store = &dying{r.log.Store, writes}
		if _, err := r.Run(t.Context(), doomed, r.ticket, task); err == nil {
			t.Fatalf("it outlived %d writes", writes)
		}
		r.Now = func() time.Time { return time.Now().Add(time.Hour) }
		ending, bill := r.run(t)
		if lost := writes % 2; ending.Failure != "" || bill.Calls != len(script.Requests()) || bill.Unmetered != lost || (bill.Charged == r.ticket.Reserved) != (lost == 1) {
			t.Errorf("after %d writes: %q and %+v, for %d requests", writes, ending.Failure, bill, len(script.Requests()))
		}
	}
}

func TestAModelThatIsTooDearGivesWayToACheaperOne(t *testing.T) {
	r := newRig(t, looking(1), map[string]string{usage.EnvModel: "openai:dear price=15/150, openai:cheap price=1/1"})
	if ending, bill := r.run(t); ending.Failure != "" || ending.Model != "openai:cheap" || bill.Charged.String() != "$0.0022" {
		t.Errorf("got %+v and %+v", ending, bill)
	}
}

func TestAReplyCountedAsNoTokensIsUnmetered(t *testing.T) {
	for _, count := range []usage.TokenCount{{Input: 1000}, {Output: 100}} {
		turn := modeltest.Calls("done", `{"n":0}`)
		turn.Tokens = &count
		if _, bill := newRig(t, modeltest.New(turn), cheap).run(t); bill.Unmetered != 1 || bill.Charged != usage.Dollar/2 {
			t.Errorf("%+v: got %+v", count, bill)
		}
	}
}

func TestReasoningIsNotAModelsWords(t *testing.T) {
	turn := modeltest.Calls("done", `{"n":0}`)
	turn.Text = "<think>Hm.\nB?</think>\nB it is.<thinking>Or"
	if ending, _ := newRig(t, modeltest.New(turn), cheap).run(t); ending.Text != "B it is." {
		t.Errorf("got %q", ending.Text)
	}
}

func TestOnlyACallWhoseFateIsUnknownKeepsTheReservation(t *testing.T) {
	for want, statuses := range map[string][]int{
		"nothing": {400, 401, 402, 403, 404, 409, 413, 422, 429, 501, 503, 529}, "a part": {424}, "all": {408, 500, 502, 504},
	} {
		for _, status := range statuses {
			_, bill := newRig(t, modeltest.New(modeltest.Turn{Status: status}), cheap).run(t)
			if got := cmp.Or(map[usage.Cost]string{0: "nothing", usage.Dollar / 2: "all"}[bill.Charged], "a part"); got != want {
				t.Errorf("HTTP %d is charged %s; want %s of the reservation", status, bill.Charged, want)
			}
		}
	}
}

func TestLongReasoningIsReplayedAndCountsAsOneReply(t *testing.T) {
	signed := modeltest.Calls("look", `{"n":0}`)
	signed.Parts = []model.Part{{JSON: strings.Repeat("z", 300_000)}, {Call: true}}
	script := modeltest.New(signed, modeltest.Calls("done", `{"n":0}`))
	r := newRig(t, script, cheap)
	for range 2 {
		if ending, bill := r.run(t); ending.Failure != "" || bill.Calls != 2 {
			t.Fatalf("got %q after %d calls", ending.Failure, bill.Calls)
		}
	}
	if sent := script.Requests(); len(sent) != 2 || !strings.Contains(sent[1], signed.Parts[0].JSON) {
		t.Errorf("%d requests were sent, or the second lacks the reasoning", len(sent))
	}
}

func TestOnlyWordsThatWereFinishedKeepTheirReasoning(t *testing.T) {
	for _, c := range []struct {
		text         string
		cutOff, kept bool
	}{{"Hm.", false, true}, {"Hm.", true, false}, {" ", false, false}} {
		script := modeltest.New(modeltest.Turn{Reply: model.Reply{Text: c.text, CutOff: c.cutOff, Parts: []model.Part{{JSON: "signed"}}}})
		newRig(t, script, cheap).run(t)
		if strings.Contains(script.Requests()[1], "signed") != c.kept {
			t.Errorf("%+v is repeated as %s", c, script.Requests()[1])
		}
	}
}

func TestReasoningThatRanPastTheLimitCountsInFull(t *testing.T) {
	long := modeltest.Calls("look", `{"n":0}`)
	long.Parts = []model.Part{{JSON: strings.Repeat("z", 200_000)}, {Call: true}}
	long.Tokens = &usage.TokenCount{Input: 1000, Output: 50_000}
	script := modeltest.New(long, modeltest.Calls("done", `{"n":0}`))
	// To send 50,000 tokens back would cost the whole reservation, and some of that is spent.
	ending, bill := newRig(t, script, map[string]string{usage.EnvModel: "openai:m price=10/1"}).run(t)
	if !strings.Contains(ending.Failure, "could have passed the $0.50") || bill.Calls != 1 {
		t.Errorf("got %q after %d calls", ending.Failure, bill.Calls)
	}
}
