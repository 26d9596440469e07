package audit_test

import (
	"archive/zip"
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
)

func TestABundleWithoutItsSignature(t *testing.T) {
	all := stored(secondVersion)
	if v := all.check(); v.Status != audit.StatusSigned || v.Revocation != audit.RevocationUnknown || !strings.Contains(v.Says, "cannot be known") {
		t.Errorf("signed: %+v", v)
	}
	bare := all.unsigned()
	if v := bare.check(); !v.OK || v.Status != audit.StatusUnsigned || !strings.HasPrefix(v.Says, "Nothing in it is signed.") {
		t.Errorf("unsigned: %+v", v)
	}
	for name, data := range all {
		if _, kept := bare[name]; kept || name == "brief.json" {
			continue
		}
		if v := bare.with(name, data).check(); v.OK || !strings.Contains(v.Problems[0].Message, "has been removed") {
			t.Errorf("with only %s left of the signed files: %+v", name, v)
		}
	}
}

func TestAMarkedBriefIsRevokedAnywhere(t *testing.T) {
	at := time.Date(2027, 6, 9, 12, 30, 0, 5, time.UTC)
	for _, path := range []string{firstVersion, secondVersion} {
		all := stored(path)
		signed := buytest.Must(brief.Open(all["brief.json"]))
		marked := all.unsigned()
		for _, file := range buytest.Must(export.SignedFiles(buytest.Must(signed.Revoked(at)))) {
			marked[file.Name] = file.Data
		}
		for _, v := range []audit.Verification{marked.check(), checkFile(marked["brief.json"], audit.Options{}), checkFile(marked["brief.html"], audit.Options{})} {
			if v.OK || v.Status != audit.StatusRevoked || !v.RevokedAt.Equal(at) {
				t.Errorf("%s: %+v", path, v)
			}
		}
		if !bytes.Equal(marked["brief.signed"], all["brief.signed"]) || !regexp.MustCompile("<body><p [^>]*>REVOKED").Match(marked["brief.html"]) {
			t.Errorf("%s: the signed bytes changed, or the page has no banner", path)
		}
		if v := all.with(export.RevokedFile, marked[export.RevokedFile]).check(); v.OK {
			t.Errorf("%s: the notice was overlooked", path)
		}
		if v := checkFile(bytes.Replace(all["brief.json"], []byte("{"), []byte(`{"revoked_at":null,`), 1), audit.Options{}); v.OK {
			t.Errorf("%s: an added key passed", path)
		}
	}
}

// parserWords are those of Go's decoders, which mean nothing to a reviewer.
var parserWords = regexp.MustCompile(`json:|jsontext|unmarshal|EOF|invalid character|zip:|flate|offset|Go `)

func TestABadFileIsNamedWithARemedy(t *testing.T) {
	all, zipped := bundleOf(t, true)
	half := func(data []byte) []byte { return data[:len(data)/2] }
	unsigned := decoded(all["brief.json"])
	delete(unsigned, "signature")
	for _, c := range []struct {
		cause string
		data  []byte
	}{
		{"empty", nil},
		{"empty", []byte(" \n")},
		{"a PDF", []byte("%PDF-1.7\n\xe2\xe3")},
		{"a spreadsheet", []byte("\xd0\xcf\x11\xe0\xa1\xb1")},
		{"a table", all["orders/B.csv"]},
		{"UTF-16", []byte("\xff\xfe{\x00")},
		{"JSON, but not a brief", []byte(`{"format": 3}`)},
		{"JSON, but not a brief", []byte(`[1, 2]`)},
		{"JSON is damaged", []byte(`{format}`)},
		{"a report alone", all["report.json"]},
		{"other files", all["snapshot.json"]},
		{"does not read", []byte(`{"format": "rehearsal.brief/9"}`)},
		{"signature has been removed", encoded(unsigned)},
		{"cut short", half(all["brief.json"])},
		{"cut short", half(all["brief.html"])},
		{"cut short", half(zipped)},
		{"a web page", []byte("<html><p>Please sign in")},
		{"neither a brief nor a bundle", []byte("\x89PNG\r\n")},
	} {
		v := checkFile(c.data, audit.Options{})
		if v.Status != audit.StatusFailed || len(v.Problems) != 1 || !strings.Contains(v.Problems[0].Message, c.cause) || v.Problems[0].Remedy == "" {
			t.Errorf("want %q; got %+v", c.cause, v.Problems)
		}
	}

	var workbook bytes.Buffer
	w := zip.NewWriter(&workbook)
	buytest.Must(w.Create("[Content_Types].xml"))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := audit.File("a.xlsx", bytes.NewReader(workbook.Bytes()), int64(workbook.Len()), audit.Options{}); err == nil || !strings.Contains(err.Error(), "a spreadsheet") {
		t.Errorf("a workbook: %v", err)
	}
}

func TestNoParserSpeaksOfADamagedBundle(t *testing.T) {
	all, zipped := bundleOf(t, true)
	var checks []audit.Verification
	for _, whole := range []files{all.unsigned(), stored(secondVersion)} {
		for name, data := range whole {
			for _, damaged := range [][]byte{{}, data[:len(data)/2], []byte("%PDF\n"), []byte("[1]\n"), bytes.Replace(data, []byte("{"), []byte(`{"a":1,`), 1)} {
				if !bytes.Equal(damaged, data) {
					checks = append(checks, whole.with(name, damaged).check())
				}
			}
		}
	}
	for at := 100; at < len(zipped)*9/10; at += len(zipped) / 20 {
		damaged := bytes.Clone(zipped)
		damaged[at] ^= 0xff
		checks = append(checks, checkFile(damaged, audit.Options{}))
	}
	for _, v := range checks {
		for _, p := range v.Problems {
			if parserWords.MatchString(p.Message) {
				t.Error(p)
			}
		}
	}
}
