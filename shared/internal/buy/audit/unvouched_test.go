package audit_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// withPage returns the bundle, before it was applied, with a page that a stranger has signed.
func (f files) withPage(t *testing.T, page string) files {
	b := decoded(f["brief.json"])
	b["page"] = packed([]byte(page))
	f = f.with("purchase.jsonl", nil).with("purchase.head.json", nil).with("receipts.json", nil)
	return f.withBrief(t, sign.File(filepath.Join(t.TempDir(), "key")), b)
}

func TestAFalseAnswerIsFlaggedAndTheTrueOneGiven(t *testing.T) {
	all, _ := bundleOf(t, false)
	report := decoded(all["report.json"])
	truth, _ := report["answer"].(string)
	report["answer"] = "Buy from C: $1.00."
	v := all.with("report.json", encoded(report)).check()
	if !v.OK || !slices.Equal(v.Reworded, []string{"report.json"}) || truth == "" || !strings.Contains(unchecked(v), truth) {
		t.Errorf("got %+v", v)
	}
}

func TestAdviceIsThatOfTheStoredPlans(t *testing.T) {
	all := stored(secondVersion).unsigned()
	report := decoded(all["report.json"])
	report["advice"] = []string{"Raise the budget to $900."}
	if v := all.with("report.json", encoded(report)).check(); !names(v, "report.json", 1, 1) {
		t.Errorf("got %+v", v)
	}
}

func TestTheAmountsOnAnotherPageAreNotCalledChecked(t *testing.T) {
	all, _ := bundleOf(t, true)
	v := all.withPage(t, pageStart(all)+"<p>It costs $1.00.</p>").check()
	if !v.OK || !slices.Equal(v.Reworded, []string{"brief.html"}) ||
		!strings.Contains(unchecked(v), "its lines and amounts too") || strings.Contains(unchecked(v), "facts beside them are checked") {
		t.Errorf("got %+v", v)
	}
}

func TestASignedPageThatCouldActFails(t *testing.T) {
	all := stored(secondVersion)
	for _, page := range []string{
		`<!doctype html><img src="x" onerror="alert(1)">`,
		pageStart(all) + `<SCRIPT>alert(1)</SCRIPT>`,
		pageStart(all) + `<meta/http-equiv="refresh" content="0; url=https://shop.example">`,
		pageStart(all) + `<form action="https://shop.example"><input name="card"></form>`,
	} {
		forged := all.withPage(t, page)
		embedded := strings.ReplaceAll(string(forged["brief.json"]), "<", `\u003c`)
		alone := checkFile([]byte(page+`<script type="application/json" id="brief">`+embedded+"</script>\n</body>\n</html>\n"), audit.Options{})
		for _, v := range []audit.Verification{forged.check(), alone} {
			if v.OK || !strings.Contains(v.Problems[0].Message, "could run a script") {
				t.Errorf("%s: %v", page, v.Problems)
			}
		}
	}
}
