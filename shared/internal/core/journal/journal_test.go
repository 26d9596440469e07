package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gowebpki/jcs"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
)

type part struct{ Name string }

func (p *part) Fields(c *journal.Codec) { journal.Text(c, "name", &p.Name) }

// An entry has a field of every kind.
type entry struct {
	At    calendar.Instant
	Count int64
	Parts []part
	Text  string
}

func (e *entry) Fields(c *journal.Codec) {
	journal.Time(c, "at", &e.At)
	journal.Int(c, "count", &e.Count)
	journal.List(c, "parts", &e.Parts)
	c.Prev()
	c.Seq()
	journal.Text(c, "text", &e.Text)
}

func randomEntries(seed uint64) []entry {
	r := rand.New(rand.NewPCG(seed, 0))
	pieces := []string{"a", " ", `"`, `\`, "\n", "\x00", "\x7f", "é", "\u2028", "😀", "<", `"prev":"` + strings.Repeat("0", 64)}
	text := func() (s string) {
		for range r.IntN(4) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	entries := make([]entry, 1+r.IntN(12))
	for i := range entries {
		e := &entries[i]
		e.At = []calendar.Instant{0, 1, 253402300799, calendar.Instant(r.Int64N(4e9))}[r.IntN(4)]
		e.Count = []int64{0, 1, 1 << 53, r.Int64N(1 << 53)}[r.IntN(4)]
		e.Text = text()
		for range r.IntN(3) {
			e.Parts = append(e.Parts, part{text()})
		}
	}
	return entries
}

func write(entries []entry) *journal.Writer {
	w := new(journal.Writer)
	for i := range entries {
		w.Append(&entries[i])
	}
	return w
}

func read(data []byte) (entries []entry, head canon.Hash, _ error) {
	var r journal.Reader
	for r.Reset(data); ; {
		var e entry
		if err := r.Next(&e); errors.Is(err, io.EOF) {
			return entries, r.Head(), nil
		} else if err != nil {
			return nil, "", err
		}
		entries = append(entries, e)
	}
}

func TestWhatIsWrittenIsCanonicalAndReadsBack(t *testing.T) {
	for seed := range uint64(300) {
		want := randomEntries(seed)
		w := write(want)
		if got, head, err := read(w.Bytes()); err != nil || !reflect.DeepEqual(got, want) || head != w.Head() {
			t.Fatalf("seed %d: read %+v, %v from\n%s", seed, got, err, w.Bytes())
		}
		var loaded journal.Writer
		for i, line := range bytes.Split(bytes.TrimSuffix(w.Bytes(), []byte("\n")), []byte("\n")) {
			if canonical, err := jcs.Transform(line); err != nil || !bytes.Equal(canonical, line) {
				t.Fatalf("seed %d: wrote %s, and RFC 8785 gives %s, %v", seed, line, canonical, err)
			}
			var e entry
			if err := loaded.Load(line, &e); err != nil || !reflect.DeepEqual(e, want[i]) {
				t.Fatalf("seed %d: loaded %+v, %v from %s", seed, e, err, line)
			}
		}
		w.Append(&want[0])
		if loaded.Append(&want[0]); !bytes.Equal(loaded.Bytes(), w.Bytes()) {
			t.Fatalf("seed %d: a loaded journal continues as\n%s", seed, loaded.Bytes())
		}
	}
}

func TestEachLineNamesTheHashOfTheOneBefore(t *testing.T) {
	var w journal.Writer
	hashes := []canon.Hash{canon.Hash(strings.Repeat("0", 64))}
	for seq := range 3 {
		line := w.Append(&entry{Count: 7})
		if want := fmt.Sprintf(`{"count":7,"prev":"%s","seq":%d}`, hashes[seq], seq); string(line) != want {
			t.Errorf("got %s, want %s", line, want)
		}
		hashes = append(hashes, canon.Sum(line))
	}
	if w.First() != hashes[1] || w.Head() != hashes[3] || w.Len() != 3 {
		t.Errorf("got %d lines from %s to %s", w.Len(), w.First(), w.Head())
	}
	lines := slices.Collect(bytes.Lines(w.Bytes()))
	for _, order := range [][]int{{0, 2}, {1, 2}, {0, 2, 1}, {0, 1, 1}} {
		var data []byte
		for _, i := range order {
			data = append(data, lines[i]...)
		}
		if _, _, err := read(data); !errors.Is(err, journal.ErrBrokenLink) {
			t.Errorf("the lines %v give %v", order, err)
		}
	}
}

func TestDamageAtAnyByteIsAnErrorOrChangesTheHead(t *testing.T) {
	for seed := range uint64(4) {
		w := write(randomEntries(seed))
		whole := w.Bytes()
		lastLine := bytes.LastIndexByte(whole[:len(whole)-1], '\n') + 1
		for i := range whole {
			damaged := [][]byte{slices.Delete(slices.Clone(whole), i, i+1), slices.Insert(slices.Clone(whole), i, ' ')}
			for bit := range 8 {
				flipped := slices.Clone(whole)
				flipped[i] ^= 1 << bit
				damaged = append(damaged, flipped)
			}
			for _, data := range damaged {
				// Only the head protects the last line.
				if _, head, err := read(data); err == nil && (i < lastLine || head == w.Head()) {
					t.Fatalf("seed %d: damage at byte %d went unnoticed:\n%s", seed, i, data)
				}
			}
			if _, head, err := read(whole[:i]); err == nil && head == w.Head() {
				t.Fatalf("seed %d: a cut at byte %d went unnoticed", seed, i)
			}
		}
	}
}

func TestAValueThatCannotBeReadIsNotWritten(t *testing.T) {
	for _, bad := range []entry{{Count: -1}, {Count: math.MinInt64}, {Count: 1<<53 + 1}, {At: -1}, {At: 253402300800}} {
		w := write([]entry{{Count: 1}})
		before := string(w.Bytes())
		if line := w.Append(&bad); line != nil || w.Err() == nil {
			t.Errorf("%+v was written as %s", bad, line)
		}
		if w.Append(&entry{Count: 2}); string(w.Bytes()) != before || w.Len() != 1 {
			t.Errorf("after %+v the journal is\n%s", bad, w.Bytes())
		}
		if w.Reset(); w.Append(&entry{Count: 2}) == nil {
			t.Errorf("after a reset: %v", w.Err())
		}
	}
}

func TestSplitFindsTheJournalsOfAFile(t *testing.T) {
	var want [][]byte
	for seed := range uint64(20) {
		want = append(want, write(randomEntries(seed)).Bytes())
	}
	if got := slices.Collect(journal.Split(bytes.Join(want, nil))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
