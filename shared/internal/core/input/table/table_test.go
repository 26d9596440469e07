package table

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

func scoreAB(cells []string) int {
	if slices.Contains(cells, "a") && slices.Contains(cells, "b") {
		return 1
	}
	return 0
}

var samples = map[string]string{
	"a,b\n1,2\n\n,\n3,4":            `2["1" "2"] 5["3" "4"]`,
	"title, x\na;b\n1,5;2\n":        `3["1,5" "2"]`,
	"sep=^\na^b\n1^2\n":             `3["1" "2"]`,
	"a\tb\n\t 2 \n":                 `2["" "2"]`,
	"a,b\n\"x\ny\",\"\"\"\"\n1,2\n": `2["x y" "\""] 4["1" "2"]`,
	"a,b\n \"1,2\" , 3\n":           `2["1,2" "3"]`,
	"a,b\n12\" pole,\"Big\" top\n":  `2["12\" pole" "\"Big\" top"]`,
	"a,b\n\"open,1\n\"x\",2\n":      `2["\"open" "1"]torn 3["x" "2"]`,
	"a,b\n=\"007\",=1+1\n":          `2["007" "=1+1"]`,
}

func TestRows(t *testing.T) {
	for s, want := range samples {
		var rows []string
		for row := range Find(s, scoreAB).Rows {
			said := fmt.Sprintf("%d%q", row.Line, row.Cells)
			if row.Malformed {
				said += "torn"
			}
			rows = append(rows, said)
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("%q gave %s, want %s", s, got, want)
		}
	}
	if Find("x,y\n1,2\n", scoreAB) != nil {
		t.Error("it found a header that is not there")
	}
}

// Any bytes give clean cells in order, and well-formed CSV gives what encoding/csv does.
func FuzzTable(f *testing.F) {
	for s := range samples {
		f.Add([]byte(s))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _ := text.Decode(data)
		s = "a,b\n" + s
		var got [][]string
		line := 1
		for row := range Find(s, scoreAB).Rows {
			if row.Line <= line || slices.ContainsFunc(row.Cells, func(c string) bool { return !utf8.ValidString(c) || strings.Contains(c, "\n") }) {
				t.Fatalf("after line %d came %+v", line, row)
			}
			line, got = row.Line, append(got, slices.Clone(row.Cells))
		}
		r := csv.NewReader(strings.NewReader(s))
		r.FieldsPerRecord = -1
		records, err := r.ReadAll()
		if err != nil || len(s) > maxCells {
			return
		}
		var want [][]string
		for _, record := range records[1:] {
			for i := range record {
				record[i] = unwrap(text.Clean(record[i]))
			}
			if strings.Join(record, "") != "" {
				want = append(want, record)
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
