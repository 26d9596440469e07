package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// tentAt returns a catalog that names no supplier, so that its file's name serves.
func tentAt(price int) string {
	return fmt.Sprintf("item,price,shipping,delivery\ntent,%d USD,0,24h\n", price)
}

func TestAChangeToAnOldRevisionIsRefused(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.refuses(404, refusal.NotFound, "PUT /api/catalogs/a.csv?base=1", tentAt(100))
	s.want(200, "PUT /api/catalogs/a.csv?base=0", tentAt(100))
	s.refuses(409, refusal.CatalogChanged, "PUT /api/catalogs/a.csv?base=0", tentAt(101))
	for range 2 { // The second is a retry after a lost reply.
		if r := decoded[catalogs.Revision](s, 200, "PUT /api/catalogs/a.csv?base=1", tentAt(102)); r.Revision != 2 {
			t.Errorf("stored revision %d, want 2", r.Revision)
		}
	}
	s.refuses(409, refusal.CatalogChanged, "PUT /api/catalogs/a.csv?base=1", tentAt(103))
	if got := s.want(200, "GET /api/catalogs/a.csv/file", ""); got != tentAt(102) {
		t.Errorf("the catalog holds %q", got)
	}
	s.want(200, "PUT /api/catalogs/a.csv", tentAt(104))
}

func TestOnlyOneOfSeveralChangesToARevisionIsStored(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/a.csv", tentAt(100))
	var stored atomic.Int32
	var editors sync.WaitGroup
	for i := range 8 {
		editors.Go(func() {
			if s.do("PUT /api/catalogs/a.csv?base=1", tentAt(101+i)).Code == http.StatusOK {
				stored.Add(1)
			}
		})
	}
	editors.Wait()
	if r := decoded[catalogs.Revision](s, 200, "GET /api/catalogs/a.csv", ""); stored.Load() != 1 || r.Revision != 2 {
		t.Errorf("%d changes were stored, and the latest is revision %d", stored.Load(), r.Revision)
	}
}

func (s site) rename(from, to string) catalogs.Revision {
	s.Helper()
	return decoded[catalogs.Revision](s, 200, "POST /api/catalogs/"+from+"/rename", asJSON(map[string]string{"name": to}))
}

func TestEveryNameOfACatalogLeadsToAllItsRevisions(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/a.csv", tentAt(1))
	names := []string{"a.csv", "b", "c", "a.csv", "b", "z"}
	for i, name := range names[1:] {
		s.rename(names[i], name)
		s.rename(names[i], name) // A retry changes nothing.
		s.want(200, "PUT /api/catalogs/"+names[i], tentAt(i+2))
	}
	for _, name := range names {
		page := decoded[catalogs.RevisionPage](s, 200, "GET /api/catalogs/"+name+"/revisions", "")
		if len(page.Items) != len(names) || page.Items[len(names)-1].Name != "z" {
			t.Errorf("the revisions of %s are %+v", name, page.Items)
		}
		if got := s.want(200, "GET /api/catalogs/"+name+"/file?revision=2", ""); got != tentAt(2) {
			t.Errorf("revision 2 of %s holds %q", name, got)
		}
	}
	listed := decoded[catalogs.RevisionPage](s, 200, "GET /api/catalogs?limit=1", "").Items
	if len(listed) != 1 || listed[0].Name != "z" || !slices.Equal(listed[0].FormerNames, []string{"a.csv", "b", "c"}) {
		t.Errorf("the catalogs are %+v", listed)
	}
}

func TestANameIsNeverPassedToAnotherCatalog(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/a.csv", tentAt(1))
	s.want(200, "PUT /api/catalogs/b.csv", tentAt(2))
	s.rename("a.csv", "Alp")
	for name, cause := range map[string]string{"Alp": "Another catalog", "a.csv": "earlier name", "x/y": "cannot be the name", "": "cannot be the name"} {
		f := s.refuses(422, refusal.InvalidInput, "POST /api/catalogs/b.csv/rename", asJSON(map[string]string{"name": name}))
		if !strings.Contains(f.Detail, cause) {
			t.Errorf("renaming to %q: %s", name, f.Detail)
		}
	}
	s.refuses(409, refusal.CatalogChanged, "PUT /api/catalogs/a.csv?base=0", tentAt(3))
	s.refuses(404, refusal.NotFound, "POST /api/catalogs/gone/rename", `{"name":"new"}`)
}

func TestRenamingLosesNoRevisionThatIsStoredMeanwhile(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/a.csv", tentAt(100))
	const each = 6
	var callers sync.WaitGroup
	for i := range each {
		callers.Go(func() { s.do("PUT /api/catalogs/a.csv", tentAt(i+1)) })
		callers.Go(func() { s.do("POST /api/catalogs/a.csv/rename", fmt.Sprintf(`{"name":"name %d"}`, i)) })
	}
	callers.Wait()
	listed := decoded[catalogs.RevisionPage](s, 200, "GET /api/catalogs", "").Items
	if len(listed) != 1 || listed[0].Revision != each+1 || len(listed[0].FormerNames) != each {
		t.Errorf("the catalogs are %+v", listed)
	}
}

// confirmTent remembers that a supplier's tent will do for the item "shelter".
func (s site) confirmTent(supplier string) {
	s.Helper()
	s.want(200, "POST /api/matches", `{"confirm":[{"item":"shelter","supplier":"`+supplier+`","key":"tent","title":"tent"}]}`)
}

func TestARenamedCatalogKeepsItsSupplierItsMatchesAndItsRuns(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/Alp.csv", tentAt(100))
	s.confirmTent("Alp")
	earlier := s.finish(requestFor("[shelter]", "[{stored: Alp.csv}]"))
	s.rename("Alp.csv", "Tents")
	later := s.finish(requestFor("[shelter]", "[{stored: Tents}]"))
	s.want(200, "POST "+earlier+"/accept", `{"plan":"Alp"}`)

	s.want(200, "PUT /api/catalogs/Alp.csv", tentAt(120))
	f := s.refuses(409, refusal.SourceChanged, "POST "+later+"/accept", `{"plan":"Alp"}`)
	if len(f.Changes) != 1 || !strings.HasSuffix(f.Changes[0], "from $100.00 to $120.00") {
		t.Errorf("the changes are %q, want only the price", f.Changes)
	}
}

func TestMatchesFollowASuppliersNewNameButNotAnotherSuppliersFile(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "PUT /api/catalogs/prices.csv", tentAt(100))
	s.confirmTent("prices")
	s.want(200, "PUT /api/catalogs/prices.csv?supplier=Alp", tentAt(100))
	s.want(201, "POST /api/runs", requestFor("[shelter]", "[{stored: prices.csv}]"))
	s.want(200, "PUT /api/catalogs/prices.csv?supplier=Berg", tentAt(90))
	s.refuses(422, refusal.InvalidInput, "POST /api/runs", requestFor("[shelter]", "[{stored: prices.csv}]"))
}
