package emulated

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// TestCost counts what a run calls, for the table in docs/deploy.md.
func TestCost(t *testing.T) {
	needBuilt(t)
	r := newRig(t, newIssuer(t))
	r.ok(t, "PUT /catalogs/wide.csv", wideCatalog())
	t.Run("Camping", func(t *testing.T) { r.cost(t, object{"example": "camping"}) })
	t.Run("Large", func(t *testing.T) { r.cost(t, object{"request": wideRequest()}) })
}

// Five suppliers each sell 19 items, and each is a plan that meets every pair of disruptions.
const wideSuppliers, wideItems = 5, 19

func wideCatalog() []byte {
	catalog := []byte("supplier,item,price,currency,stock,shipping,delivery\n")
	for s := range wideSuppliers {
		for i := range wideItems {
			catalog = fmt.Appendf(catalog, "S%d,part%d,%d.00,USD,10,5.00,24h\n", s, i, 10+s+i)
		}
	}
	return catalog
}

func wideRequest() string {
	request := "budget: 2000 USD\ndeadline: 2099-06-12 18:00\ncatalogs: [wide.csv]\nstress: 2\nplans: [S0, S1, S2, S3, S4]\nitems:\n"
	for i := range wideItems {
		request += fmt.Sprintf("  - {item: part%d, quantity: 1}\n", i)
	}
	return request
}

// cost starts a run, looks at it once it has ended, reads its report and accepts a plan.
func (r *rig) cost(t *testing.T, submission object) {
	clear(r.gate.counts)
	before := map[string]float64{}
	for _, f := range r.gate.functions {
		f.invocations, f.busy, before[f.name] = 0, 0, f.processorSeconds()
	}
	id := as[service.Run](r.ok(t, "POST /runs", submission)).ID
	for r.execution(t, id).Status == "RUNNING" {
		time.Sleep(time.Second)
	}
	request, body := accept(r.await(t, id, runs.Open))
	report := r.ok(t, "GET /runs/"+id+"/report", nil)
	r.ok(t, request, body)

	var gigabyteSeconds, waiting float64
	invocations := 0
	for _, declared := range deploy.Functions() {
		f, gigabytes := r.function(declared.Name), float64(declared.MemoryMB)/1024
		gigabyteSeconds += (f.processorSeconds() - before[f.name]) * gigabytes
		waiting, invocations = waiting+f.busy.Seconds()*gigabytes, invocations+f.invocations
	}
	transitions, events := 0, 0
	pages := sfn.NewGetExecutionHistoryPaginator(sfn.NewFromConfig(r.moto), &sfn.GetExecutionHistoryInput{ExecutionArn: r.execution(t, id).ExecutionArn})
	for pages.HasMorePages() {
		for _, e := range must(pages.NextPage(t.Context())).Events {
			if events++; strings.HasSuffix(string(e.Type), "StateEntered") || strings.HasPrefix(string(e.Type), "Execution") {
				transitions++
			}
		}
	}
	if !as[doc.Report](report).Complete {
		t.Error("the run is incomplete")
	}
	t.Logf("%d invocations, %.2f GB-s of processor and %.2f by the clock, %d transitions, %d events", invocations, gigabyteSeconds, waiting, transitions, events)
	t.Log(r.gate.counts)
	cells, stored := 0, evidence.Run{Store: r.evidence, Org: as[auth.Principal](r.ok(t, "GET /me", nil)).Org, ID: id}
	for _, shard := range must(stored.Shards(t.Context())) {
		cells = shard.To
	}
	t.Logf("%d cells", cells)
}

// processorSeconds returns the time that the function's binary has used, which
// unlike the clock does not depend on what else this machine is doing.
func (f *function) processorSeconds() (seconds float64) {
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", f.pid))) {
		for child := range strings.FieldsSeq(string(must(os.ReadFile(list)))) {
			fields := strings.Fields(string(must(os.ReadFile("/proc/" + child + "/stat"))))
			seconds += float64(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) / 100
		}
	}
	return seconds
}
