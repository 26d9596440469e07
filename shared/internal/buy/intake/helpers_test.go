package intake_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const camping = `supplier,item,price,currency,stock,shipping,delivery
A,tent,109.00,USD,10,10.00,24h
A,lantern,15.00,USD,10,10.00,24h
B,tent,129.00,USD,10,10.00,42h
B,lantern,20.00,USD,10,10.00,42h
C,tent,99.00,USD,10,10.00,120h
C,lantern,10.00,USD,10,10.00,120h
`

// now is a Wednesday, 6 PM in Los Angeles.
var now = time.Date(2027, time.June, 10, 1, 0, 0, 0, time.UTC)

// ask returns a request of six lines. A change replaces the line with its key,
// removes it if it is "-key", and otherwise goes on the end.
func ask(changes ...string) string {
	lines := []string{
		"items: [tent, {item: lantern, quantity: 2}]",
		"budget: 200 USD",
		"timezone: America/Los_Angeles",
		"order_at: 2027-06-09 18:00",
		"deadline: 2027-06-11 18:00",
		"catalogs: [offers.csv]",
	}
	for _, change := range changes {
		key, _, _ := strings.Cut(strings.TrimPrefix(change, "-"), ":")
		switch i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, key+":") }); {
		case i < 0:
			lines = append(lines, change)
		case change[0] == '-':
			lines[i] = "#"
		default:
			lines[i] = change
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// A folder holds catalogs by name.
type folder map[string]string

func offers(table string) folder { return folder{"offers.csv": table} }

func (f folder) with(name, table string) folder {
	f = maps.Clone(f)
	f[name] = table
	return f
}

func (f folder) open(_ context.Context, ref intake.Ref) (intake.File, error) {
	name := ref.File + ref.URL + ref.Stored
	table, ok := f[name]
	if !ok {
		return intake.File{}, refusal.New(refusal.NotFound, "There is no file %s.", name).Then("Check its path.")
	}
	return intake.File{Note: doc.CatalogNote{Name: name, Kind: doc.FromFile}, Label: name, Data: []byte(table)}, nil
}

func (f folder) input(request string) intake.Input {
	return intake.Input{Name: "r.yaml", Data: []byte(request), Now: now, Timezone: "UTC", MaxValidFor: time.Hour, Open: f.open}
}

// tester is what [testing.T] and rapid's T share.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// freeze also checks that what it froze has not changed.
func (f folder) freeze(t tester, request string) *intake.Frozen {
	t.Helper()
	frozen, err := intake.Freeze(context.Background(), f.input(request))
	if err != nil {
		t.Fatalf("Freeze: %v", err)
	}
	if changes := f.recheck(t, frozen); changes != nil {
		t.Fatalf("the same catalogs gave changes: %q", changes)
	}
	return frozen
}

// recheck passes the recipe through JSON, as a store would.
func (f folder) recheck(t tester, frozen *intake.Frozen) []string {
	t.Helper()
	var recipe intake.Recipe
	if err := canon.Decode([]byte(asJSON(t, frozen.Recipe)), intake.RecipeFormat, &recipe); err != nil {
		t.Fatalf("read the recipe: %v", err)
	}
	_, changes, err := intake.Recheck(context.Background(), frozen.Snapshot, recipe, f.open, nil)
	if err != nil {
		t.Fatalf("Recheck: %v", err)
	}
	return changes
}

// problems returns each problem as "file:line: Message Remedy [field]".
func (f folder) problems(t tester, request string) []string {
	t.Helper()
	_, err := intake.Freeze(context.Background(), f.input(request))
	if !refusal.Is(err, refusal.InvalidInput) {
		t.Fatalf("Freeze returned %v, want a refusal", err)
	}
	var lines []string
	for _, p := range refusal.As(err).Problems {
		if p.File == "" || p.Remedy == "" {
			t.Errorf("no file or no remedy: %+v", p)
		}
		lines = append(lines, p.String()+" ["+p.Field+"]")
	}
	return lines
}

func asJSON(t tester, v any) string {
	t.Helper()
	data, err := canon.Marshal(v)
	if err != nil {
		t.Fatalf("encode: %v", err)
	}
	return string(data)
}

// expect checks each line against a pattern, in which * stands for any text.
func expect(t tester, got []string, patterns ...string) {
	t.Helper()
	if !slices.EqualFunc(got, patterns, matches) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(patterns, "\n\t"))
	}
}

func matches(s, pattern string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return s == pattern
	}
	s, ok := strings.CutPrefix(s, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, s, ok = strings.Cut(s, part)
		}
	}
	return ok && strings.HasSuffix(s, parts[len(parts)-1])
}
