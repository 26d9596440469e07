package audit_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

type files map[string][]byte

// bundleOf rehearses the camping example, and returns its bundle, zipped and not.
func bundleOf(t *testing.T, signed bool, edits ...string) (files, []byte) {
	r := apptest.New(t, home.Options{}, slices.Concat(apptest.Fixed, edits)...)
	run := r.Go()
	if signed {
		buytest.Must(r.Accept(t.Context(), apptest.Shopper, run.ID, "B"))
	}
	var zipped bytes.Buffer
	r.Must(r.Zip(t.Context(), apptest.Shopper, run.ID, &zipped))
	archive, all := buytest.Must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))), files{}
	for _, f := range archive.File {
		all[f.Name] = buytest.Must(fs.ReadFile(archive, f.Name))
	}
	return all, zipped.Bytes()
}

func (f files) with(name string, data []byte) files {
	changed := maps.Clone(f)
	if changed[name] = data; data == nil {
		delete(changed, name)
	}
	return changed
}

func (f files) check() audit.Verification {
	tree := fstest.MapFS{}
	for name, data := range f {
		tree[name] = &fstest.MapFile{Data: data}
	}
	return buytest.Must(audit.Bundle(tree, audit.Options{}))
}

func checkFile(data []byte, o audit.Options) audit.Verification {
	return buytest.Must(audit.File("file", bytes.NewReader(data), int64(len(data)), o))
}

func names(v audit.Verification, file string, from, to int) bool {
	for _, p := range v.Problems {
		if p.File == file && p.Line >= from && p.Line <= to {
			return !v.OK
		}
	}
	return false
}

func TestAChangedByteAnywhereInASignedBundle(t *testing.T) {
	all, zipped := bundleOf(t, true, "stress: 0", "stress: 1", "[A, B, C]", "[B]")
	if v := checkFile(zipped, audit.Options{}); !v.OK || len(all) != 14 {
		t.Fatalf("%+v, with %q", v, slices.Sorted(maps.Keys(all)))
	}
	for name, data := range all {
		// A run of the whole check for every byte would take minutes.
		for i := len(data) - 1; i >= 0; i -= 1 + len(data)/23 {
			damaged := slices.Clone(data)
			damaged[i] ^= 1
			line := 1 + bytes.Count(data[:i], []byte("\n"))
			if v := all.with(name, damaged).check(); !names(v, name, line, line+1) {
				t.Fatalf("%s, byte %d on line %d: %v", name, i, line, v.Problems)
			}
		}
		if v := all.with(name, nil).check(); v.OK {
			t.Errorf("%s was not missed", name)
		}
	}
}

func TestEveryByteOfTheCellsAndOfABrief(t *testing.T) {
	all, _ := bundleOf(t, true, "[A, B, C]", "[B]")
	for name, step := range map[string]int{"cells.jsonl": 3, "brief.json": 7, "brief.html": 31} {
		for i := 0; i < len(all[name]); i += step {
			damaged := slices.Clone(all[name])
			damaged[i] ^= 1
			if name == "cells.jsonl" && all.with(name, damaged).check().OK || name != "cells.jsonl" && checkFile(damaged, audit.Options{}).OK {
				t.Fatalf("%s, byte %d: %s", name, i, damaged[max(0, i-20):i+1])
			}
		}
	}
}

// reseal gives the report the hash of the cells as they now are.
func (f files) reseal(before files) files {
	old, now := canon.Sum(before["cells.jsonl"]), canon.Sum(f["cells.jsonl"])
	return f.with("report.json", bytes.Replace(f["report.json"], []byte(old), []byte(now), 1))
}

func TestMissingRepeatedAndSwapped(t *testing.T) {
	all, _ := bundleOf(t, false)
	const journals = "journals/0000.jsonl"
	for name, edit := range map[string]func([][]byte) [][]byte{
		"missing":      func(p [][]byte) [][]byte { return slices.Delete(p, 4, 5) },
		"last missing": func(p [][]byte) [][]byte { return p[:len(p)-1] },
		"repeated":     func(p [][]byte) [][]byte { return slices.Insert(p, 4, p[4]) },
		"last again":   func(p [][]byte) [][]byte { return append(p, p[len(p)-1]) },
		"swapped":      func(p [][]byte) [][]byte { p[4], p[5] = p[5], p[4]; return p },
	} {
		cells := bytes.Join(edit(slices.Collect(bytes.Lines(all["cells.jsonl"]))), nil)
		whole := bytes.Join(edit(slices.Collect(journal.Split(all[journals]))), nil)
		entries := bytes.Join(edit(slices.Collect(bytes.Lines(all[journals]))), nil)
		for what, c := range map[string]struct {
			bundle files
			file   string
		}{
			"cell":             {all.with("cells.jsonl", cells).reseal(all), "cells.jsonl"},
			"journal":          {all.with(journals, whole), journals},
			"cell and journal": {all.with("cells.jsonl", cells).with(journals, whole).reseal(all), journals},
			"entry":            {all.with(journals, entries), journals},
		} {
			if v := c.bundle.check(); !names(v, c.file, 5, 1000) {
				t.Errorf("%s %s: %v", what, name, v.Problems)
			}
		}
	}
}

// forge changes text in the journals and the cells, and recomputes every hash.
func (f files) forge(old, replacement string) files {
	var journals []byte
	cells := slices.Collect(bytes.Lines(bytes.ReplaceAll(f["cells.jsonl"], []byte(old), []byte(replacement))))
	n := 0
	for data := range journal.Split(f["journals/0000.jsonl"]) {
		var was, prev canon.Hash
		for line := range bytes.Lines(data) {
			line = bytes.TrimSuffix(line, []byte("\n"))
			forged := strings.NewReplacer(old, replacement, `"prev":"`+string(was), `"prev":"`+string(prev)).Replace(string(line))
			was, prev, journals = canon.Sum(line), canon.Sum([]byte(forged)), append(journals, forged+"\n"...)
		}
		cells[n], n = bytes.Replace(cells[n], []byte(was), []byte(prev), 1), n+1
	}
	return f.with("journals/0000.jsonl", journals).with("cells.jsonl", bytes.Join(cells, nil)).reseal(f)
}

func TestLiesWithEveryHashRecomputed(t *testing.T) {
	all, _ := bundleOf(t, false)
	if v := all.forge("nothing", "nothing").check(); !v.OK {
		t.Fatalf("the forger spoils an honest bundle: %v", v.Problems)
	}
	replaced := func(name, old, replacement string) files {
		return all.with(name, bytes.Replace(all[name], []byte(old), []byte(replacement), 1)).reseal(all)
	}
	for says, bundle := range map[string]files{
		"amount 16900, where it must be 17900":            all.forge(":17900", ":16900"),
		`where it must be "2027-06-15T01:00:00Z"`:         all.forge("2027-06-15T", "2027-06-11T"),
		"limit 19999, where it must be 19690":             all.forge(":19690", ":19999"),
		`.outcome is "met", where it must be "stopped"`:   replaced("cells.jsonl", `"stopped"`, `"met"`),
		`.recommended is "C", where it must be "B"`:       replaced("report.json", `"recommended":"B"`, `"recommended":"C"`),
		".plans[0].qualifies is true, where it must be f": replaced("report.json", `"qualifies":false`, `"qualifies":true`),
	} {
		if v := bundle.check(); v.OK || !strings.Contains(v.Problems[0].Message, says) || v.Problems[0].Line == 0 {
			t.Errorf("want %q; got %v", says, v.Problems)
		}
	}
	fewer := bytes.Replace(all["conditions.json"], []byte(`"to":"209"`), []byte(`"to":"109"`), 1)
	softened := all.with("conditions.json", fewer).with("report.json", bytes.Replace(all["report.json"], []byte(canon.Sum(all["conditions.json"])), []byte(canon.Sum(fewer)), 1))
	if v := softened.check(); !names(v, "conditions.json", 1, 1) {
		t.Errorf("a softened condition: %v", v.Problems)
	}
}

func TestWhatABriefAloneShows(t *testing.T) {
	all, _ := bundleOf(t, true, "Family camping trip", `"</script><script>alert(1)</script>"`)
	key, stranger := buytest.Must(sign.ParsePEM(all["signer.pem"])), buytest.Must(sign.File(filepath.Join(t.TempDir(), "key")).Public(t.Context()))
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, all["brief.json"], "", "  "); err != nil || bytes.Contains(all["brief.html"], []byte("<script>alert")) {
		t.Fatalf("%v, or the title is markup in the page", err)
	}
	for _, data := range [][]byte{all["brief.json"], pretty.Bytes(), all["brief.html"], bytes.ReplaceAll(all["brief.html"], []byte("\n"), []byte("\r\n"))} {
		v := checkFile(data, audit.Options{Now: time.Now()})
		if gaps := strings.Join(v.NotChecked, " "); !v.OK || v.Expired || v.AcceptedBy != apptest.Shopper.Name || !strings.Contains(gaps, "signer") || !strings.Contains(gaps, "journals") {
			t.Errorf("got %+v", v)
		}
		if v := checkFile(data, audit.Options{Key: key, Now: time.Now().Add(time.Hour)}); !v.OK || !v.Expired || len(v.NotChecked) != 2 {
			t.Errorf("pinned and expired: %+v", v)
		}
		if v := checkFile(data, audit.Options{Key: stranger}); v.OK {
			t.Error("another signer passed for the pinned one")
		}
	}
}

func TestThePageNamesWhatWasLeftOut(t *testing.T) {
	all, _ := bundleOf(t, true, "items:", "skip: [kayak]\nitems:\n  - {item: kayak, quantity: 1}")
	if !bytes.Contains(all["brief.html"], []byte("<p>kayak</p>")) || !all.check().OK {
		t.Errorf("the page is:\n%s", all["brief.html"])
	}
}

func TestOpenSSLChecksTheSignature(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil && os.Getenv("CI") == "" {
		t.Skip("openssl is not installed")
	}
	all, _ := bundleOf(t, true)
	dir := t.TempDir()
	verifies := func(f files) bool {
		for _, name := range []string{"signer.pem", "brief.sig", "brief.signed"} {
			if err := os.WriteFile(filepath.Join(dir, name), f[name], 0o600); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.CommandContext(t.Context(), "openssl", "dgst", "-sha256", "-verify", "signer.pem", "-signature", "brief.sig", "brief.signed")
		cmd.Dir = dir
		return cmd.Run() == nil
	}
	if !verifies(all) || verifies(all.with("brief.signed", bytes.Replace(all["brief.signed"], []byte("17900"), []byte("17800"), 1))) {
		t.Error("openssl does not tell the signed brief from a changed one")
	}
}
