package audit_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// These stored bundles are of a searched plan under stress, accepted and applied through a fallback.
const (
	firstVersion  = "testdata/camping-1.zip"
	secondVersion = "testdata/camping-2.zip"
)

func stored(path string) files {
	archive := buytest.Must(zip.OpenReader(path))
	defer archive.Close()
	all := files{}
	for _, f := range archive.File {
		all[f.Name] = buytest.Must(fs.ReadFile(archive, f.Name))
	}
	return all
}

// unsigned returns the bundle as it was before its plan was accepted.
func (f files) unsigned() files {
	bare := maps.Clone(f)
	maps.DeleteFunc(bare, func(name string, _ []byte) bool {
		return slices.ContainsFunc([]string{"brief", "signer", "purchase", "receipts", "orders"}, func(start string) bool { return strings.HasPrefix(name, start) })
	})
	return bare
}

type object = map[string]any

func decoded(data []byte) (o object) {
	if err := json.Unmarshal(data, &o); err != nil {
		panic(err)
	}
	return o
}

func encoded(v any) []byte { return buytest.Must(canon.Marshal(v)) }

// sentenceKeys are the keys under which the evidence has sentences. The test keeps its own list on purpose.
var sentenceKeys = strings.Fields("why strayed unbought answer trade_offs sources notes not_tested name drawbacks fallbacks what title says " +
	"robustness why_not extras_says left_out_says gap_says")

// eachLeaf calls visit with the path of every string, number and boolean in a JSON value, and stores what it returns.
func eachLeaf(v any, path string, visit func(path string, leaf any) any) any {
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = eachLeaf(v[key], path+"."+key, visit)
		}
		return v
	case []any:
		for i := range v {
			v[i] = eachLeaf(v[i], path, visit)
		}
		return v
	}
	return visit(path, v)
}

func isSentence(path string, leaf any) bool {
	_, isText := leaf.(string)
	names := strings.HasSuffix(path, "lines.title") || strings.HasSuffix(path, "goods.title") || strings.Contains(path, ".request.") || strings.Contains(path, ".catalogs.")
	return isText && !names && slices.Contains(sentenceKeys, path[strings.LastIndexByte(path, '.')+1:])
}

// inOtherWords returns a JSON document with every sentence worded as no release words it.
func inOtherWords(data []byte) object {
	o := decoded(data)
	eachLeaf(o, "", func(path string, leaf any) any {
		if isSentence(path, leaf) {
			return fmt.Sprintf("In other words: %s", strings.ToUpper(fmt.Sprint(leaf)))
		}
		return leaf
	})
	return o
}

// reworded returns an unsigned bundle as a release with other wording would have written it.
func (f files) reworded() files {
	f = maps.Clone(f)
	report := inOtherWords(f["report.json"])
	for _, kind := range []string{"cells", "probes"} {
		var lines []byte
		for line := range bytes.Lines(f[kind+".jsonl"]) {
			lines = append(append(lines, encoded(inOtherWords(line))...), '\n')
		}
		f[kind+".jsonl"], report[kind+"_hash"] = lines, canon.Sum(lines)
	}
	return f.with("report.json", encoded(report))
}

// signedBy returns a document with a signature over the rest of it.
func signedBy(t *testing.T, signer sign.Signer, o object) []byte {
	delete(o, "signature")
	o["signature"] = buytest.Must(signer.Sign(t.Context(), encoded(o)))
	return encoded(o)
}

// withBrief returns the bundle with a brief that a new key has signed, and the files that repeat it.
func (f files) withBrief(t *testing.T, signer sign.Signer, b object) files {
	key := buytest.Must(signer.Public(t.Context()))
	b["signer"] = brief.Signer{Algorithm: "ECDSA_P256_SHA256", PublicKey: base64.StdEncoding.EncodeToString(key), Fingerprint: key.Fingerprint()}
	f = f.with("brief.json", signedBy(t, signer, b))
	if signed, err := brief.Open(f["brief.json"]); err == nil {
		repeats, _ := export.SignedFiles(signed) // If its page cannot be unpacked, the check must say so.
		for _, file := range repeats {
			f[file.Name] = file.Data
		}
	}
	return f
}

func packed(page []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	buytest.Must(w.Write(page))
	buytest.Must(0, w.Close())
	return out.Bytes()
}

// pageStart returns the six lines with which every brief's page starts.
func pageStart(f files) string {
	start, _, _ := strings.Cut(string(f["brief.html"]), "<title>")
	return start
}

// signedInOtherWords returns a signed and applied bundle as a release with other
// wording, another printed page and other columns in its sheets would have written it.
func signedInOtherWords(t *testing.T, f files) files {
	signer := sign.File(filepath.Join(t.TempDir(), "key"))
	oldBrief := canon.Sum(f["brief.json"])
	f = f.reworded()
	report, b := decoded(f["report.json"]), decoded(f["brief.json"])
	for _, key := range []string{"answer", "trade_offs", "notes", "not_tested", "cells_hash"} {
		b[key] = report[key]
	}
	for _, plan := range report["plans"].([]any) {
		if plan.(object)["hash"] == b["plan_hash"] {
			b["results"] = plan
		}
	}
	b["report_hash"], b["statement"], b["page"] = canon.Sum(f["report.json"]), "Nothing is ordered.", packed([]byte(pageStart(f)+"<h1>A new layout: $149.00</h1>\n"))
	f = f.withBrief(t, signer, b)

	// The purchase begins at the brief, so its chain, its receipts and its seal follow.
	var journal []byte
	head := canon.Hash(strings.Repeat("0", 64))
	for line := range bytes.Lines(bytes.ReplaceAll(f["purchase.jsonl"], []byte(oldBrief), []byte(canon.Sum(f["brief.json"])))) {
		entry := decoded(line)
		entry["prev"] = head
		journal, head = append(append(journal, encoded(entry)...), '\n'), canon.Sum(encoded(entry))
	}
	receipts, seal := inOtherWords(f["receipts.json"]), inOtherWords(f["purchase.head.json"])
	for _, o := range []object{receipts, seal} {
		o["head"], o["brief_hash"] = head, canon.Sum(f["brief.json"])
	}
	f["purchase.jsonl"], f["receipts.json"], f["purchase.head.json"] = journal, encoded(receipts), signedBy(t, signer, seal)

	var sheet []byte
	for line := range strings.Lines(string(f["orders/A.csv"])) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		slices.Reverse(cells)
		sheet = fmt.Appendf(sheet, "\"%s\"\n", strings.Join(cells, `","`))
	}
	return f.with("orders/A.csv", sheet)
}

func unchecked(v audit.Verification) string { return strings.Join(v.NotChecked, "\n") }

func TestEvidenceVerifiesThoughEverySentenceDiffersFromThisReleases(t *testing.T) {
	v := stored(secondVersion).unsigned().reworded().check()
	if !v.OK || !strings.Contains(unchecked(v), "cells.jsonl, probes.jsonl and report.json") || !strings.Contains(unchecked(v), "anyone could have changed them") {
		t.Errorf("unsigned: %+v", v)
	}
	all := signedInOtherWords(t, stored(secondVersion))
	v = all.check()
	if !v.OK || v.Purchase == "" || !strings.Contains(unchecked(v), "report.json and receipts.json") || !strings.Contains(unchecked(v), "as they were signed") {
		t.Errorf("signed: %+v", v)
	}
	if v := checkFile(all["brief.html"], audit.Options{}); !v.OK {
		t.Errorf("its page alone: %v", v.Problems)
	}
}

func TestSentencesInThisReleasesWordingLoseNothing(t *testing.T) {
	all, _ := bundleOf(t, true)
	if v := all.check(); !v.OK || strings.Contains(unchecked(v), "sentences") {
		t.Errorf("got %+v", v)
	}
}

func TestNoSentenceOfASignedBundleCanBeChanged(t *testing.T) {
	all := signedInOtherWords(t, stored(secondVersion))
	for _, name := range []string{"cells.jsonl", "probes.jsonl", "report.json", "brief.json", "receipts.json", "purchase.head.json"} {
		if v := all.with(name, bytes.Replace(all[name], []byte("In other words"), []byte("In short"), 1)).check(); !names(v, name, 1, 1) {
			t.Errorf("%s: %v", name, v.Problems)
		}
	}
	page := bytes.Replace(all["brief.html"], []byte("$149.00"), []byte("$14.90"), 1)
	if inBundle, alone := all.with("brief.html", page).check(), checkFile(page, audit.Options{}); !names(inBundle, "brief.html", 7, 7) || !names(alone, "file", 7, 7) {
		t.Errorf("an edited page: %v, and alone %v", inBundle.Problems, alone.Problems)
	}
}

// changedLeaves yields, for each kind of fact in a JSON document, the document with the first such fact changed.
func changedLeaves(data []byte, seen map[string]bool) map[string][]byte {
	changed := map[string][]byte{}
	eachLeaf(decoded(data), "", func(target string, leaf any) any {
		if isSentence(target, leaf) || seen[target] || leaf == nil {
			return leaf
		}
		changed[target] = encoded(eachLeaf(decoded(data), "", func(path string, leaf any) any {
			if path != target || seen[target] {
				return leaf
			}
			seen[target] = true
			switch leaf := leaf.(type) {
			case float64:
				return leaf + 1
			case bool:
				return !leaf
			default:
				return "1" + fmt.Sprint(leaf)[1:] + "1"
			}
		}))
		return leaf
	})
	return changed
}

func TestEveryKindOfFactIsCheckedThoughNothingIsSigned(t *testing.T) {
	all := stored(secondVersion).unsigned().reworded()
	seen := map[string]bool{}
	lines := slices.Collect(bytes.Lines(all["cells.jsonl"]))
	for n, line := range lines {
		for path, forged := range changedLeaves(line, seen) {
			cells := slices.Concat(slices.Concat(lines[:n]...), forged, []byte("\n"), slices.Concat(lines[n+1:]...))
			// A changed head is blamed on the journal, which the report does not vouch for.
			if v := all.with("cells.jsonl", cells).reseal(all).check(); v.OK || path != ".head" && !names(v, "cells.jsonl", n+1, n+1) {
				t.Errorf("cells.jsonl line %d, %s: %v", n+1, path, v.Problems)
			}
		}
	}
	// The origin is the part of a report that cannot be worked out again. Only a signature covers it.
	for _, origin := range strings.Fields(".run .warnings .catalogs.name .catalogs.kind .catalogs.hash .catalogs.offers") {
		seen[origin] = true
	}
	for path, forged := range changedLeaves(all["report.json"], seen) {
		if v := all.with("report.json", forged).check(); v.OK || v.Problems[0].Line != 1 {
			t.Errorf("report.json, %s: %v", path, v.Problems)
		}
	}
	for _, path := range strings.Fields(".causes.reason .causes.turns_to .causes.asked .version .plans.fallback_facts.cap .plans.untaxed .plans.breaking_points.price") {
		if !seen[path] {
			t.Errorf("the bundle has no %s, so the test is weaker than it looks", path)
		}
	}
	fewer := decoded(all["report.json"])
	for _, plan := range fewer["plans"].([]any) {
		plan.(object)["fallbacks"] = []string{}
	}
	if v := all.with("report.json", encoded(fewer)).check(); !names(v, "report.json", 1, 1) {
		t.Errorf("fallbacks left out: %v", v.Problems)
	}
}

func TestNeitherVersionPassesForTheOther(t *testing.T) {
	signer := sign.File(filepath.Join(t.TempDir(), "key"))
	edited := func(data []byte, edit object) object {
		o := decoded(data)
		maps.Copy(o, edit)
		maps.DeleteFunc(o, func(key string, _ any) bool { value, given := edit[key]; return given && value == nil })
		return o
	}
	first, second := stored(firstVersion), stored(secondVersion)
	report := func(f files, edit object) files {
		return f.unsigned().with("report.json", encoded(edited(f["report.json"], edit)))
	}
	resigned := func(f files, edit object) files { return f.withBrief(t, signer, edited(f["brief.json"], edit)) }
	for name, c := range map[string]struct {
		bundle files
		file   string
	}{
		"the first, reworded":              {first.unsigned().reworded(), "cells.jsonl"},
		"its report, reworded":             {report(first, object{"answer": "Buy from C."}), "report.json"},
		"its report, called the second":    {report(first, object{"version": 2}), "report.json"},
		"its brief, called the second":     {resigned(first, object{"version": 2, "page": packed([]byte("<p>Free</p>"))}), "brief.json"},
		"its brief, given a page":          {resigned(first, object{"page": packed([]byte("<p>Free</p>"))}), "brief.json"},
		"the second's report, unmarked":    {report(second, object{"version": nil}), "report.json"},
		"the second's brief, unmarked":     {resigned(second, object{"version": nil, "page": nil}), "brief.json"},
		"a brief without its page":         {resigned(second, object{"page": nil}), "brief.json"},
		"a brief whose page is a zip bomb": {resigned(second, object{"page": packed(make([]byte, 33<<20))}), "brief.json"},
		"a later version":                  {resigned(second, object{"version": 3}), "brief.json"},
	} {
		if v := c.bundle.check(); !names(v, c.file, 1, 1) {
			t.Errorf("%s: %v", name, v.Problems)
		}
	}
}

func TestAnOrderSheetInABundleIsTheAcceptedPlans(t *testing.T) {
	all := stored(secondVersion)
	const name = "orders/A.csv"
	lines := slices.Collect(strings.Lines(string(all[name])))
	for says, c := range map[string]struct {
		sheet string
		line  int
	}{
		`unit_price is "19.00", where it must be "109.00"`: {strings.Replace(string(all[name]), ",109.00,", ",19.00,", 1), 2},
		"ends before the last line":                        {lines[0] + lines[1], 3},
		"a line that the order does not":                   {string(all[name]) + lines[1], 4},
		`lacks the column "order"`:                         {strings.NewReplacer("order,", "", "1,A,", "A,").Replace(string(all[name])), 1},
		`no column "price"`:                                {strings.Replace(string(all[name]), "unit_price", "price", 1), 1},
	} {
		if v := all.with(name, []byte(c.sheet)).check(); !names(v, name, c.line, c.line) || !strings.Contains(v.Problems[0].Message, says) {
			t.Errorf("want %q; got %v", says, v.Problems)
		}
	}
	if v := all.with(name, nil).with("orders/#U00c4.csv", all[name]).check(); !v.OK {
		t.Errorf("a sheet whose name was respelt: %v", v.Problems)
	}
	if v := all.with(name, nil).with("orders/upload/A.csv", all[name]).check(); v.OK {
		t.Error("a supplier's sheet passes as a file to upload")
	}
	if v := all.with("orders/C.csv", all[name]).check(); !names(v, "orders/C.csv", 1, 1) {
		t.Errorf("a sheet for another supplier: %v", v.Problems)
	}
}
