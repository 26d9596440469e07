package doc_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gowebpki/jcs"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// eachField calls visit with entries that have one field set, for every field there is.
func eachField(visit func(name string, e doc.Entry)) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[doc.Entry]()) {
		var e doc.Entry
		switch v := reflect.ValueOf(&e).Elem().FieldByIndex(field.Index); v.Kind() {
		case reflect.String:
			v.SetString("é \"<\\\x7f\x01\n\u2028😀")
		case reflect.Slice:
			if field.Name == "Seen" {
				e.Seen = []doc.Seen{{Offer: "a", Price: "1.5", Asked: 2, Available: 1}, {Offer: "b"}}
			} else {
				e.Lines = []doc.Line{{Item: "a", Offer: "b", Quantity: 1}, {Item: "c"}}
			}
		case reflect.Struct:
			continue
		default:
			v.SetInt(1_812_000_000)
		}
		visit(field.Name, e)
	}
}

func TestEveryFieldIsWrittenReadAndCompared(t *testing.T) {
	var all doc.Entry
	check := func(name string, e doc.Entry) {
		var w journal.Writer
		w.Reset()
		line := w.Append(&e)
		if canonical, err := jcs.Transform(line); err != nil || !bytes.Equal(line, canonical) {
			t.Errorf("%s: wrote %s, and RFC 8785 gives %s, %v", name, line, canonical, err)
		}
		var r journal.Reader
		var back doc.Entry
		r.Reset(w.Bytes())
		if err := r.Next(&back); err != nil || !reflect.DeepEqual(back, e) || !back.Equal(&e) || e.Equal(&doc.Entry{}) {
			t.Errorf("%s: read %+v from %s, %v", name, back, line, err)
		}
	}
	eachField(func(name string, e doc.Entry) {
		check(name, e)
		reflect.ValueOf(&all).Elem().FieldByName(name).Set(reflect.ValueOf(e).FieldByName(name))
	})
	check("all", all)
}

// FuzzLine holds that a line which decodes is the one spelling of its entry.
func FuzzLine(f *testing.F) {
	prev := `"prev":"` + strings.Repeat("0", 64) + `"`
	for _, fields := range []string{
		`"amount":5,`, `"amount":05,`, `"amount":0,`, `"amount":5.0,`, `"amount":-5,`, `"amount":9007199254740993,`, `"amount":5,"amount":5,`,
		`"at":"2027-06-10T01:00:00Z",`, `"at":"2027-06-10T1:00:00.Z",`, `"at":"2027-02-30T01:00:00Z",`, `"by":"\u0061",`, `"by":"",`, `"by":"\ud800",`,
		`"by":"a","at":"2027-06-10T01:00:00Z",`, `"lines":[],`, `"lines":[{}],`, `"lines":[{"item":"a"},],`, `"extra":1,`, ` `, "\"by\":\"\xff\",",
	} {
		f.Add("{" + fields + prev + `,"seq":0}`)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var r journal.Reader
		var e doc.Entry
		if r.Reset([]byte(line + "\n")); r.Next(&e) != nil || strings.Contains(line, "\n") {
			return
		}
		var w journal.Writer
		w.Reset()
		canonical, err := jcs.Transform([]byte(line))
		if again := w.Append(&e); string(again) != line || err != nil || string(canonical) != line {
			t.Errorf("read %s, which is written %s and is canonically %s, %v", line, again, canonical, err)
		}
	})
}

func TestSplitFindsEachJournal(t *testing.T) {
	var w journal.Writer
	var want [][]byte
	for n := range 3 {
		w.Reset()
		for range n + 1 {
			w.Append(&doc.Entry{Supplier: `"prev":"` + strings.Repeat("0", 64) + `"`})
		}
		want = append(want, slices.Clone(w.Bytes()))
	}
	if got := slices.Collect(journal.Split(bytes.Join(want, nil))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	var r journal.Reader
	r.Reset(want[0])
	if err := errors.Join(r.Next(&doc.Entry{}), r.Next(&doc.Entry{})); !errors.Is(err, io.EOF) || r.Head() != r.First() {
		t.Errorf("a journal of one line gave %v, with head %s", err, r.Head())
	}
}

func TestACellsLineIsCanonical(t *testing.T) {
	cause := doc.Cause{Asked: 1, Delay: 1, Item: "i", Limit: 1, Mishap: "m", Reason: "r", Rise: 1, Step: "s", Supplier: "s", TurnsTo: []string{"t"}}
	cell := doc.Cell{
		Arrival: time.Unix(1_812_000_000, 0), Strayed: "<\x7f\u2028>", Unbought: "é\n", Spend: money.Beyond, Causes: []doc.Cause{cause},
		Departure: &doc.Departure{Line: 1}, OverBudget: 1, Reserved: 1, UnboughtCount: 1, UnboughtItems: []string{"i"}, LostCount: 1, LostItems: []string{"i"},
	}
	keys := reflect.TypeOf(cell).NumField() + reflect.TypeOf(cause).NumField() + 1 // A departure stores only its line.
	line, err := cell.Line()
	if canonical, _ := jcs.Transform(line); err != nil || string(line) != string(canonical)+"\n" || bytes.Count(line, []byte(`":`)) != keys {
		t.Errorf("wrote %s, and RFC 8785 gives %s; %v", line, canonical, err)
	}
}

func TestAnEpisodesLineIsCanonical(t *testing.T) {
	eachField(func(name string, e doc.Entry) {
		var w journal.Writer
		var r journal.Reader
		var back doc.EpisodeEntry
		w.Reset()
		entry := doc.EpisodeEntry{Entry: e, Action: "pay_order", With: `{"a":1}`}
		line := w.Append(&entry)
		r.Reset(w.Bytes())
		if canonical, _ := jcs.Transform(line); !bytes.Equal(line, canonical) || r.Next(&back) != nil || !reflect.DeepEqual(back, entry) {
			t.Errorf("%s: wrote %s, and read %+v", name, line, back)
		}
	})
}
