package catalogs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// officeOrder returns a shopper with the office case's files, and the keys of each item's right offers.
func officeOrder(t *testing.T) (*clitest.User, map[string][]string) {
	s := clitest.New(t)
	if err := os.CopyFS(s.Dir, os.DirFS(filepath.Join("testdata", "office"))); err != nil {
		t.Fatal(err)
	}
	labels, err := os.ReadFile(s.Path("matches.tsv"))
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
	t.Parallel()
	s, right := officeOrder(t)
	request := s.Path("request.yaml")
	if refused := s.Gives(2, "run", request); strings.Count(refused, "No offer matches") != 1 || !strings.Contains(refused, "rehearsal match") {
		t.Errorf("before any match, the run says:\n%s", refused)
	}
	var proposed catalogs.ProposedMatches
	s.Decodes(&proposed, 0, "match", request, "--yes")
	args := []string{"match", request}
	for _, item := range proposed.Items {
		for _, c := range item.Candidates {
			if c.Confirmed != c.Likely || c.Likely && !slices.Contains(right[item.Item], c.Key) {
				t.Errorf("for %s, --yes leaves %+v", item.Item, c)
			}
		}
		args = append(args, "--confirm", item.Item+"="+strings.Join(right[item.Item], ","))
	}
	s.Sees(s.Gives(0, args...), "Confirmed 70 offers.", "Matched: 25 of 25 items.", "Next: rehearsal run")
	var r doc.Report
	s.Decodes(&r, 0, "run", request)
	if quoted := r.Plan(*r.Recommended).Quoted; quoted == 0 || quoted > 81008 {
		t.Errorf("the order costs %d", quoted)
	}
}

const (
	plantRequest = "items: [2 blue pens, desk plant, toilet paper]\nbudget: 200 USD\ndeadline: 2099-01-09\norder_at: 2099-01-05 09:00\ntimezone: UTC\n" +
		"catalogs: [north.csv, south.csv]\nsuppliers: {default: {shipping: 0, delivery: 1 day}}\n"
	north = "sku,title,pack,price\n101,Ballpoint Pens Blue,2,3.00\n102,Potted Succulent,1,12.00\n103,Soft Bath Tissue,1,9.00\n104,Ballpoint Pens Black,2,1.00\n105,Soft Cloth,1,1.00\n"
	south = "sku,title,pack,price\n101,Steel Peg,1,0.10\n201,PEN BALLPT BLU,2,2.00\n202,TISSUE BATH 2PLY,1,7.00\n"
)

func plantShopper(t *testing.T) (*clitest.User, string) {
	s := clitest.New(t, "r.yaml", plantRequest, "north.csv", north, "south.csv", south)
	return s, s.Path("r.yaml")
}

func TestMatchingInATerminal(t *testing.T) {
	t.Parallel()
	s, request := plantShopper(t)
	out, asked := s.Types("y\n7\nsucculent\n1\nsoft\n2\n2\n", 0, "match", request)
	s.Sees(asked, "2 × blue pens north 101 Ballpoint Pens Blue 2 $1.50", "Confirm all 2?", "No offer has words like these.", "type / before it",
		`desk plant, searched as "succulent"`, "toilet paper, with offers that are like the one you chose", "2 south 202 TISSUE BATH 2PLY")
	s.Sees(out, "Confirmed 5 offers.", "Matched: 3 of 3 items.")
	s.Costs(2100, "run", request)
	if _, asked = s.Types("unread\n", 0, "match", request); asked != "" {
		t.Errorf("a list that is matched is asked about again:\n%s", asked)
	}
}

func TestAnswersAreKeptWhenThePersonStops(t *testing.T) {
	t.Parallel()
	s, request := plantShopper(t)
	out, _ := s.Types("n\n1 -2\n", 0, "match", request)
	s.Sees(out, "Rejected 1 offer.", "Confirmed 1 offer.", "Matched: 1 of 3 items.", "Still without an offer desk plant toilet paper")
	s.Sees(s.Gives(0, "matches", "--item", "BLUE PENS"), "confirmed", "rejected")
}

func TestNamingOffers(t *testing.T) {
	t.Parallel()
	s, request := plantShopper(t)
	s.Sees(s.Gives(2, "match", request, "--confirm", "desk plant=102", "--confirm", "blue pens=101,999", "--confirm", "desk plnat=102", "--reject", "desk plant"),
		`"101" names more than one offer. Choose among`, `"north:101"`, `No offer has the key "999"`, `Did you mean "desk plant"?`, "does not name both")
	s.Sees(s.Gives(0, "matches"), "No matches are remembered")

	s.Gives(0, "match", request, "--confirm", "Blue Pens=north:101", "--confirm", "desk plant=Potted Succulent", "--confirm", "toilet paper=103")
	// South's 101, a peg at ten cents, is not bought, and its pens are only mentioned.
	s.Costs(2400, "run", request)
	s.Sees(s.Gives(0, "run", request), `south has likely matches for "blue pens" that nobody has confirmed`)

	s.Gives(2, "matches", "forget")
	s.Gives(2, "matches", "forget", "desk plant", "--supplier", "south")
	s.Sees(s.Gives(0, "matches", "forget", "desk plant"), "Forgot 1 answer.")
	s.Sees(s.Gives(2, "run", request), `No offer matches the item "desk plant"`)
	s.Sees(s.Gives(0, "matches", "forget", "--all"), "Forgot 2 answers.")
}

func TestMatchingNeedsOnlyItemsAndCatalogs(t *testing.T) {
	t.Parallel()
	s, request := plantShopper(t)
	s.Save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv]\ndeadline: never\nsuppliers: {nobody: {tax: much}}\n")
	s.Sees(s.Gives(0, "match", request), "1 × blue pens", "1 north 101 Ballpoint Pens Blue 2 1.50 likely", "To confirm the 1 likely offer")
	s.Save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv, gone.csv]\n")
	s.Sees(s.Gives(2, "match", request), "r.yaml:2: There is no file")
	s.Save("r.yaml", "catalogs: [north.csv]\n")
	s.Sees(s.Gives(2, "match", request), "The request has no items.")
}

func TestMatchingAsksAboutAColumnThatCouldChangeAPrice(t *testing.T) {
	t.Parallel()
	s, request := plantShopper(t)
	s.Save("r.yaml", "items: [blue pens]\ncatalogs: [north.csv]\n")
	s.Save("north.csv", "sku,title,Zork Count,price\n101,Ballpoint Pens Blue,12,6.00\n102,Stapler,1,4.00\n103,Tape,6,9.00\n")
	s.Sees(s.Gives(0, "match", request), `What does the column "Zork Count" mean?`)
	_, asked := s.Types("pack\n\ny\n", 0, "match", request)
	s.Sees(asked, "Ballpoint Pens Blue 12 0.50")
}

func TestMatchingOnAServer(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "north.csv", north)
	l.SaveIn(dir, "south.csv", south)
	request := l.SaveIn(dir, "r.yaml", plantRequest)
	l.Expect(2, "3 items have no exact or confirmed match", "run", request)
	l.Expect(0, "Matched: 3 of 3", "match", request, "--yes", "--confirm", "desk plant=102", "--confirm", "toilet paper=103,202")
	l.Expect(0, "shopper@example.com", "matches")
	l.Expect(0, "No matches", "matches", "--local")
	run, plan := l.Rehearse("run", request)
	l.Expect(0, "Forgot 5", "matches", "forget", "--all")
	l.Expect(0, "Potted Succulent", "accept", run, plan)
}
