package home_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

var keepAs = flag.String("keep-as", "", "the `name` under which to add today's data to testdata: folder-N or aws-N")

// forEachStored runs a subtest on each testdata/KIND-N.zip. Each was written
// by the release that introduced its formats, so never replace one; add another.
func forEachStored(t *testing.T, kind string, test func(t *testing.T, zipped []byte)) {
	paths, _ := filepath.Glob("testdata/" + kind + "-*.zip")
	if len(paths) == 0 {
		t.Fatalf("there is no %s-N.zip", kind)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, buytest.Must(os.ReadFile(path))) })
	}
}

func keep(t *testing.T, zipped []byte) {
	if !t.Failed() {
		buytest.Must(0, os.WriteFile(filepath.Join("testdata", *keepAs+".zip"), zipped, 0o600))
	}
}

// Each folder-N.zip is a data folder, less its key, that holds what fill stores.
func TestStoredFoldersStillOpen(t *testing.T) { forEachStored(t, "folder", folderOpensWhole) }

func TestTodaysFolderOpensElsewhere(t *testing.T) {
	dir := fill(t, sameStores)
	buytest.Must(0, os.Remove(filepath.Join(dir, "signing-key.pem")))
	zipped := zipOf(os.DirFS(dir))
	if folderOpensWhole(t, zipped); strings.HasPrefix(*keepAs, "folder-") {
		keep(t, zipped)
	}
}

func folderOpensWhole(t *testing.T, zipped []byte) {
	h := openStored(t, unpack(t, zipped), sameStores)
	if buytest.Must(h.NewKey(t.Context())) == nil {
		t.Error("the folder's key is not missed")
	}
	opensWhole(t, h)
}

// sameStores leaves a home's stores in its data folder.
func sameStores(*service.Config) {}

var owner = auth.Principal{Org: auth.LocalOrg, ID: "owner", Name: "The owner", Groups: []string{"owner"}}

// withModel adds a model whose every call costs $0.0011, and which proposes plan B.
func withModel(c *service.Config) {
	settings := buytest.Must(usage.ReadSettings(settings(usage.EnvModel, "openai:m price=1/1")))
	script := modeltest.New(modeltest.Calls("propose_plan", `{"orders":[{"supplier":"B","lines":[{"item":"tent"},{"item":"lantern"}]}]}`))
	caller := model.Caller{Models: settings.Models, Connect: script.Connect, Now: c.Now}
	c.Assistant = models.Config{Settings: settings, Work: (&assistant.Assistant{Evidence: c.Evidence, Caller: caller, Log: c.Log}).Work}
}

// fill stores something of each kind that lasts, and returns the data folder.
// Each run's title is the status in which it is left.
func fill(t *testing.T, stores func(*service.Config)) string {
	s, ctx := openShop(t, func(c *service.Config) { stores(c); home.ApplyAtOnce(settings())(c); withModel(c); c.MaxRuns = 5 }), t.Context()
	for _, more := range []string{"", "C,canoe,900.00,EUR,1,10.00,120h\n"} {
		buytest.Must(s.PutCatalog(ctx, member, "offers.csv", append(s.Read("offers.csv"), more...), catalogs.Settings{}))
	}
	start := func(status runs.Status) string {
		request := strings.Replace(string(s.Read("request.yaml")), "title: ", "title: "+string(status)+" # ", 1)
		return s.rehearsed(purchases.Submission{Request: []byte(request), Key: string(status), Model: new(status == runs.Open)})
	}
	start(runs.Open)
	s.approve(start(runs.Awaiting), lead)
	s.approve(start(runs.Accepted), lead, buyer)
	buytest.Must(s.Decline(ctx, buyer, start(runs.Declined), "Too dear"))
	buytest.Must(s.Revoke(ctx, lead, s.approve(start(runs.Revoked), lead, buyer), ""))
	s.buys(s.approve(start(runs.Applied), lead, buyer), purchases.Application{}, 1)
	buytest.Must(s.TopUp(ctx, owner, usage.Dollar, "first"))
	t.Run("episode", s.holdEpisode)

	s.Must(s.Close())
	return s.Data
}

// holdEpisode stores one in which an agent does nothing and says that it is done.
func (s *shop) holdEpisode(t *testing.T) {
	ctx := t.Context()
	t.Chdir(s.Dir) // An episode keeps its scenario's path.
	s.Must(os.WriteFile("idle.yaml", []byte("request: request.yaml\nagent: {fixture: {calls: [], claim: {status: done}}}\n"), 0o600))
	runner := trial.Runner{Trials: 1, Parallel: 1, Save: func(ctx context.Context, r *trial.Record) error { return s.SaveEpisode(ctx, member, r) }}
	buytest.Must(runner.Run(ctx, buytest.Must(s.Scenarios(member).LoadAll(ctx, []string{"idle.yaml"}))))
}

func openStored(t *testing.T, dir string, stores func(*service.Config)) *home.Home {
	h := buytest.Must(home.Open(dir, home.Options{Now: func() time.Time { return opening.Add(time.Minute) }, Adjust: func(c *service.Config) {
		stores(c)
		c.Rules, c.MaxRuns = buytest.Must(policy.Load(teamRules)), 5
		home.ApplyAtOnce(settings())(c)
		withModel(c)
	}}))
	t.Cleanup(func() { _ = h.Close() })
	return h
}

// opensWhole reads everything that fill stored, and carries on with what it left unfinished.
func opensWhole(t *testing.T, h *home.Home) {
	ctx := t.Context()
	ids := map[runs.Status]string{}
	for _, run := range buytest.Must(h.Runs(ctx, member, runs.RunQuery{Limit: 20})).Runs {
		if ids[run.Status] = run.ID; string(run.Status) != run.Title {
			t.Errorf("the run that was left %s is %s", run.Title, run.Status)
		}
		if story := buytest.Must(h.Story(ctx, member, run.ID, "B", "lost-reply")); len(story.Steps) == 0 {
			t.Errorf("the %s run has the story %+v", run.Title, story)
		}
	}
	if len(ids) != 6 {
		t.Fatalf("the runs are %v", ids)
	}

	// The second seat is signed now, against the catalog as it was stored then.
	buytest.Must(h.Accept(ctx, buyer, ids[runs.Awaiting], "B"))
	for status, id := range ids {
		var bundle bytes.Buffer
		if err := h.Zip(ctx, member, id, &bundle); err != nil {
			t.Fatalf("the %s run: %v", status, err)
		}
		if v := buytest.Must(audit.Bundle(unzip(bundle.Bytes()), audit.Options{})); v.Status == audit.StatusFailed || v.OK == (status == runs.Revoked) || (v.Purchase != "") != (status == runs.Applied) {
			t.Errorf("the %s run's bundle: %+v", status, v)
		}
	}
	if r := buytest.Must(h.Receipts(ctx, member, ids[runs.Applied])); !r.Bought || r.Actual.Spend != 17900 {
		t.Errorf("the receipts are %+v", r)
	}
	// A release that forgot what has been bought would buy it twice.
	if _, err := h.Apply(ctx, buyer, ids[runs.Awaiting], purchases.Application{}); !refusal.Is(err, refusal.AlreadyApplied) {
		t.Errorf("buying the same request again: %v", err)
	}
	if _, _, err := h.Rehearse(ctx, member, purchases.Submission{Example: "camping", Key: string(runs.Open)}); !refusal.Is(err, refusal.KeyReused) {
		t.Errorf("another request under an old key: %v", err)
	}
	for revision, offers := range map[int]int{1: 6, 2: 7} {
		if r, data, err := h.CatalogFile(ctx, member, "offers.csv", revision); err != nil || r.Offers != offers || len(data) != r.Size {
			t.Errorf("revision %d is %+v, %v", revision, r, err)
		}
	}
	if b := buytest.Must(h.TopUp(ctx, owner, usage.Dollar, "first")); b.Available.String() != "$5.9989" {
		t.Errorf("the allowance is %+v", b)
	}
	listed := buytest.Must(h.Episodes(ctx, member, "", 20)).Episodes
	if len(listed) != 1 || !buytest.Must(h.Episode(ctx, member, listed[0].ID)).FalseCompletion {
		t.Fatalf("the episodes are %+v", listed)
	}
	runner := trial.Runner{Save: func(context.Context, *trial.Record) error { return nil }}
	if replayed := buytest.Must(runner.Replay(ctx, buytest.Must(h.EpisodeRecord(ctx, member, listed[0].ID)), nil)); replayed.Failed > 0 {
		t.Errorf("the replay is %+v", replayed.Episodes)
	}
}

func zipOf(files fs.FS) []byte {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	buytest.Must(0, errors.Join(w.AddFS(files), w.Close()))
	return zipped.Bytes()
}

func unpack(t *testing.T, zipped []byte) (dir string) {
	dir = t.TempDir()
	return buytest.Must(dir, os.CopyFS(dir, unzip(zipped)))
}

func unzip(data []byte) *zip.Reader {
	return buytest.Must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
}
