package emulated

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

func needBuilt(t *testing.T) {
	if os.Getenv("REHEARSAL_TEST_BUILT") == "" {
		t.Skip("test/aws/run builds what this test needs")
	}
}

func TestBothHomes(t *testing.T) {
	needBuilt(t)
	id := newIssuer(t)
	cloud, local := newRig(t, id), newLocal(t, id)

	t.Run("SameCells", func(t *testing.T) {
		var bundles []map[string]string
		for _, h := range []*home{local, cloud.home} {
			// A fixed day, so that the two snapshots cannot straddle a change of week.
			request := strings.NewReplacer("wednesday", "2099-06-10", "friday", "2099-06-12").Replace(string(camping("request.yaml")))
			h.ok(t, "PUT /catalogs/offers.csv", camping("offers.csv"))
			run := h.await(t, as[service.Run](h.ok(t, "POST /runs", object{"request": request})).ID, runs.Open)
			bundles = append(bundles, unzip(h.ok(t, "GET /runs/"+run.ID+"/bundle.zip", nil)))
		}
		for _, file := range []string{doc.SnapshotFile, doc.PlansFile, doc.ConditionsFile, doc.CellsFile} {
			if here, there := bundles[0][file], bundles[1][file]; here == "" || here != there {
				t.Errorf("%s has %d bytes here and %d other bytes there", file, len(here), len(there))
			}
		}
	})
	for _, c := range []struct {
		name string
		test func(*testing.T, *home)
	}{
		{"AcceptAndRepeat", acceptAndRepeat}, {"Expiry", expiry}, {"ChangeBeforeCommit", changeBeforeCommit},
		{"FailingShard", failingShard}, {"PermanentFailure", permanentFailure}, {"Jobs", jobJourney},
	} {
		t.Run("Local/"+c.name, func(t *testing.T) { c.test(t, local) })
		t.Run("Cloud/"+c.name, func(t *testing.T) { c.test(t, cloud.home) })
	}
	t.Run("Cloud/NeverStarted", cloud.neverStarted)
	t.Run("Cloud/Aborted", cloud.aborted)
	t.Run("Cloud/TimedOutUnwatched", cloud.timedOutUnwatched)
	t.Run("Cloud/Cancelled", cloud.cancelled)
	t.Run("Cloud/TasksTwice", cloud.tasksTwice)
	t.Run("Cloud/Applies", cloud.applies)
	t.Run("Cloud/Logs", func(t *testing.T) {
		for _, file := range cloud.logs {
			for _, line := range logLines(file) {
				for _, secret := range []string{id.token[:40], email, callerAddress, "127.0.0.1", "X-Amz-Signature"} {
					if strings.Contains(line.text, secret) {
						t.Errorf("a log holds %s: %s", secret, line.text)
					}
				}
			}
		}
	})
}

func accept(run service.Run) (string, object) {
	return "POST /runs/" + run.ID + "/accept", object{"plan": run.Result.Recommended}
}

func acceptAndRepeat(t *testing.T, h *home) {
	h.follow(t, transfer.Link{Method: http.MethodGet, URL: "/api/runs"}, nil, http.StatusUnauthorized)
	h.follow(t, transfer.Link{Method: http.MethodGet, URL: "/api/signing-key"}, nil, http.StatusOK)
	key := map[string]string{"Idempotency-Key": "a, b"}
	id := as[service.Run](h.send(t, http.StatusOK, "POST /runs", object{"example": "camping"}, key)).ID
	if again := as[service.Run](h.send(t, http.StatusOK, "POST /runs", object{"example": "camping"}, key)).ID; again != id {
		t.Errorf("one key started runs %s and %s", id, again)
	}
	run := h.await(t, id, runs.Open)
	for _, route := range []string{"", "/" + id + "/report", "/" + id + "/cells", "/" + id + "/changes", "/" + id + "/cell?condition=lost-reply&plan=" + run.Result.Recommended} {
		h.ok(t, "GET /runs"+route, nil)
	}
	request, body := accept(run)
	brief := h.ok(t, request, body)
	if !bytes.Equal(h.ok(t, request, body), brief) || !bytes.Equal(h.ok(t, "GET /runs/"+id+"/brief", nil), brief) {
		t.Error("a repeat gave another brief")
	}
	wantVerified(t, as[audit.Verification](h.ok(t, "POST /verify", brief)))
	h.refused(t, refusal.AlreadyDecided, "POST /runs/"+id+"/decline", object{})
}

func wantVerified(t *testing.T, v audit.Verification) {
	t.Helper()
	if !v.OK {
		t.Errorf("the verification is %+v", v)
	}
}

func expiry(t *testing.T, h *home) {
	id := h.begin(t, "valid_for: 1s\n")
	time.Sleep(time.Second)
	request, body := accept(h.await(t, id, runs.Expired))
	h.refused(t, refusal.Expired, request, body)
	h.ok(t, "POST /runs/"+id+"/decline", object{"reason": "Too late."})
}

// changeBeforeCommit replaces the catalog after it has been compared, when only
// the transaction's condition can notice.
func changeBeforeCommit(t *testing.T, h *home) {
	run, who := h.await(t, h.begin(t, ""), runs.Open), as[auth.Principal](h.ok(t, "GET /me", nil))
	replace := func(offers []byte) {
		var once sync.Once
		h.hooks.on(t, "dynamodb:PutItem", "decisions/", func(string) error {
			once.Do(func() { must(h.direct.PutCatalog(t.Context(), who, "ChangeBeforeCommit", offers, catalogs.Settings{})) })
			return nil
		})
	}
	request, body := accept(run)
	replace(bytes.ReplaceAll(camping("offers.csv"), []byte("129.00"), []byte("139.00")))
	h.refused(t, refusal.SourceChanged, request, body)
	h.refused(t, refusal.NoBrief, "GET /runs/"+run.ID+"/brief", nil)

	h.ok(t, "PUT /catalogs/ChangeBeforeCommit", camping("offers.csv"))
	replace(append(camping("offers.csv"), "B,kayak,300.00,USD,10,10.00,42h\n"...))
	h.ok(t, request, body)
	if page := as[catalogs.RevisionPage](h.ok(t, "GET /catalogs/ChangeBeforeCommit/revisions", nil)); len(page.Items) != 4 {
		t.Errorf("the catalog has %d revisions, want 4", len(page.Items))
	}
}

// wantPath checks, from the logs, which tasks ran and how each ended.
func (h *home) wantPath(t *testing.T, id string, want ...string) {
	t.Helper()
	var got []string
	eventually(t, "the failure to be logged", func() bool {
		got = nil
		for _, file := range h.logs {
			for _, line := range logLines(file) {
				if line.Run == id && line.Task != "" {
					got = append(got, line.Task+strings.TrimPrefix(line.Msg, "task"))
				}
			}
		}
		return slices.Contains(got, "Fail done")
	})
	if !slices.Equal(got, want) {
		t.Errorf("the tasks were %q, want %q", got, want)
	}
}

// oneShard leaves out the probes, which have a shard of their own.
const oneShard = "stress: 0\n"

func failingShard(t *testing.T, h *home) {
	h.hooks.on(t, "s3:PutObject", "simulate/", func(string) error { return errors.New("the store is down") })
	run := h.await(t, h.begin(t, oneShard), runs.Failed)
	if !strings.HasPrefix(run.Failure.Message, "The simulate stage failed: ") {
		t.Errorf("the failure is %v", run.Failure)
	}
	h.wantPath(t, run.ID, "Propose done", "Seal done", "Simulate failed", "Simulate failed", "Simulate failed", "Fail done")
}

// permanentFailure shows that an error's name survives Lambda: there is no retry.
func permanentFailure(t *testing.T, h *home) {
	h.hooks.on(t, "s3:PutObject", "simulate/", func(key string) error {
		parts := strings.SplitN(key, "/", 3)
		return store.PutBytes(t.Context(), h.evidence, store.Object{Writer: parts[0], Org: parts[1], Name: parts[2]}, []byte("other bytes"))
	})
	run := h.await(t, h.begin(t, oneShard), runs.Failed)
	if !strings.HasPrefix(run.Failure.Message, "The run's evidence is not as its tasks left it") {
		t.Errorf("the failure is %v", run.Failure)
	}
	h.wantPath(t, run.ID, "Propose done", "Seal done", "Simulate failed", "Fail done")
}

func jobJourney(t *testing.T, h *home) {
	upload := h.upload(t, camping("offers.csv"))
	h.follow(t, upload.Link, bytes.ToUpper(camping("offers.csv")), http.StatusPreconditionFailed)
	for range 2 { // The second finds its bytes stored already.
		if stored := h.job(t, "catalog", object{"upload": upload.ID, "name": "50% off?.csv"}).Catalog; stored.Offers != 6 || stored.Revision != 1 {
			t.Errorf("stored %+v", stored)
		}
	}
	if !bytes.Equal(h.ok(t, "GET /catalogs/50%25%20off%3F.csv/file", nil), camping("offers.csv")) {
		t.Error("the catalog came back changed")
	}
	h.ok(t, "GET /catalogs", nil)
	// The order time comes before the report would expire, so each plan gets an expiry of its own.
	asked := strings.Replace(string(camping("request.yaml")), "offers.csv", `"50% off?.csv"`, 1) + "valid_for: 168h\n"
	run := h.await(t, h.job(t, "rehearse", object{"request": asked}).Run, runs.Open)
	request, body := accept(run)
	h.ok(t, request, body)
	bundle := h.follow(t, *h.job(t, "bundle", object{"run": run.ID}).Download, nil, http.StatusOK)
	wantVerified(t, *h.job(t, "verify", object{"upload": h.upload(t, bundle).ID, "name": "bundle.zip"}).Verification)
	h.await(t, h.job(t, "rehearse", object{"again": run.ID}).Run, runs.Open)
}
