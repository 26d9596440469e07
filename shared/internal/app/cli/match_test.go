package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
)

// officeOrder returns a shopper with the office case's files, and the keys of each item's right offers.
func officeOrder(t *testing.T) (shopper, map[string][]string) {
	s := newShopper(t)
	if err := os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "office"))); err != nil {
		t.Fatal(err)
	}
	labels, err := os.ReadFile(s.path("matches.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	right := map[string][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(labels)), "\n")[1:] {
		item, keys, _ := strings.Cut(line, "\t")
		right[item] = strings.Fields(keys)
	}
	return s, right
}

func TestTheOfficeOrderWithoutATerminal(t *testing.T) {
	s, right := officeOrder(t)
	request := s.path("request.yaml")
	if refused := s.gives(exitUsage, "run", request); strings.Count(refused, "No offer matches") != 1 || !strings.Contains(refused, "rehearsal match") {
		t.Errorf("before any match, the run says:\n%s", refused)
	}
	var proposed service.ProposedMatches
	s.decodes(&proposed, exitYes, "match", request, "--yes")
	args := []string{"match", request}
	for _, item := range proposed.Items {
		for _, c := range item.Candidates {
			if c.Confirmed != c.Likely || c.Likely && !slices.Contains(right[item.Item], c.Key) {
				t.Errorf("for %s, --yes leaves %+v", item.Item, c)
			}
		}
		args = append(args, "--confirm", item.Item+"="+strings.Join(right[item.Item], ","))
	}
	s.sees(s.gives(exitYes, args...), "Confirmed 70 offers.", "Matched: 25 of 25 items.", "Next: rehearsal run")
	if _, quoted := s.quotes("run", request); quoted == 0 || quoted > 81008 {
		t.Errorf("the order costs %d", quoted)
	}
}

const (
	plantRequest = "items: [2 blue pens, desk plant, toilet paper]\nbudget: 200 USD\ndeadline: 2099-01-09\norder_at: 2099-01-05 09:00\ntimezone: UTC\n" +
		"catalogs: [north.csv, south.csv]\nsuppliers: {default: {shipping: 0, delivery: 1 day}}\n"
	north = "sku,title,pack,price\n101,Ballpoint Pens Blue,2,3.00\n102,Potted Succulent,1,12.00\n103,Soft Bath Tissue,1,9.00\n104,Ballpoint Pens Black,2,1.00\n105,Soft Cloth,1,1.00\n"
	south = "sku,title,pack,price\n101,Steel Peg,1,0.10\n201,PEN BALLPT BLU,2,2.00\n202,TISSUE BATH 2PLY,1,7.00\n"
)

func plantShopper(t *testing.T) (shopper, string) {
	s := newShopper(t, "r.yaml", plantRequest, "north.csv", north, "south.csv", south)
	return s, s.path("r.yaml")
}

func TestMatchingInATerminal(t *testing.T) {
	s, request := plantShopper(t)
	out, asked := s.types("y\n7\nsucculent\n1\nsoft\n2\n2\n", exitYes, "match", request)
	s.sees(asked, "2 × blue pens north 101 Ballpoint Pens Blue 2 $1.50", "Confirm all 2?", "No offer has words like these.", "type / before it",
		`desk plant, searched as "succulent"`, "toilet paper, with offers that are like the one you chose", "2 south 202 TISSUE BATH 2PLY")
	s.sees(out, "Confirmed 5 offers.", "Matched: 3 of 3 items.")
	s.costs(2100, "run", request)
	if _, asked = s.types("unread\n", exitYes, "match", request); asked != "" {
		t.Errorf("a list that is matched is asked about again:\n%s", asked)
	}
}

func TestAnswersAreKeptWhenThePersonStops(t *testing.T) {
	s, request := plantShopper(t)
	out, _ := s.types("n\n1 -2\n", exitYes, "match", request)
	s.sees(out, "Rejected 1 offer.", "Confirmed 1 offer.", "Matched: 1 of 3 items.", "Still without an offer desk plant toilet paper")
	s.sees(s.gives(exitYes, "matches", "--item", "BLUE PENS"), "confirmed", "rejected")
}

func TestNamingOffers(t *testing.T) {
	s, request := plantShopper(t)
	s.sees(s.gives(exitUsage, "match", request, "--confirm", "desk plant=102", "--confirm", "blue pens=101,999", "--confirm", "desk plnat=102", "--reject", "desk plant"),
		`"101" names more than one offer. Choose among`, `"north:101"`, `No offer has the key "999"`, `Did you mean "desk plant"?`, "does not name both")
	s.sees(s.gives(exitYes, "matches"), "No matches are remembered")

	s.gives(exitYes, "match", request, "--confirm", "Blue Pens=north:101", "--confirm", "desk plant=Potted Succulent", "--confirm", "toilet paper=103")
	// South's 101, a peg at ten cents, is not bought, and its pens are only mentioned.
	s.costs(2400, "run", request)
	s.sees(s.gives(exitYes, "run", request), `south has likely matches for "blue pens" that nobody has confirmed`)

	s.gives(exitUsage, "matches", "forget")
	s.gives(exitUsage, "matches", "forget", "desk plant", "--supplier", "south")
	s.sees(s.gives(exitYes, "matches", "forget", "desk plant"), "Forgot 1 answer.")
	s.sees(s.gives(exitUsage, "run", request), `No offer matches the item "desk plant"`)
	s.sees(s.gives(exitYes, "matches", "forget", "--all"), "Forgot 2 answers.")
}

func TestMatchingNeedsOnlyItemsAndCatalogs(t *testing.T) {
	s, request := plantShopper(t)
	s.save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv]\ndeadline: never\nsuppliers: {nobody: {tax: much}}\n")
	s.sees(s.gives(exitYes, "match", request), "1 × blue pens", "1 north 101 Ballpoint Pens Blue 2 1.50 likely", "To confirm the 1 likely offer")
	s.save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv, gone.csv]\n")
	s.sees(s.gives(exitUsage, "match", request), "r.yaml:2: There is no file")
	s.save("r.yaml", "catalogs: [north.csv]\n")
	s.sees(s.gives(exitUsage, "match", request), "The request has no items.")
}

func TestMatchingAsksAboutAColumnThatCouldChangeAPrice(t *testing.T) {
	s, request := plantShopper(t)
	s.save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv]\n")
	s.save("north.csv", "sku,title,Zork Count,price\n101,Ballpoint Pens Blue,12,6.00\n102,Stapler,1,4.00\n103,Tape,6,9.00\n")
	s.sees(s.gives(exitYes, "match", request), `What does the column "Zork Count" mean?`)
	_, asked := s.types("pack\n\ny\n", exitYes, "match", request)
	s.sees(asked, "Ballpoint Pens Blue 12 0.50")
}

func TestMatchingOnAServer(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.write(dir, "north.csv", north)
	l.write(dir, "south.csv", south)
	request := l.write(dir, "r.yaml", plantRequest)
	l.run(exitUsage, "3 items have no exact or confirmed match", "run", request)
	l.run(exitYes, "Matched: 3 of 3", "match", request, "--yes", "--confirm", "desk plant=102", "--confirm", "toilet paper=103,202")
	l.run(exitYes, "shopper@example.com", "matches")
	l.run(exitYes, "No matches", "matches", "--local")
	run, plan := l.rehearse("run", request)
	l.run(exitYes, "Forgot 5", "matches", "forget", "--all")
	l.run(exitYes, "Potted Succulent", "accept", run, plan)
}
