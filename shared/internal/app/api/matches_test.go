package api_test

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestMatchesAreListedAPageAtATime(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	s.want(200, "POST /api/matches", `{"confirm":[{"item":"zelt","supplier":"A","key":"1","title":"Tent"}],"reject":[{"item":"Äxte & Beile","supplier":"A","key":"2","title":"Peg"},{"item":"bag","supplier":"A","key":"3","title":"Peg"}]}`)
	first := decoded[catalogs.MatchPage](s, 200, "GET /api/matches?limit=2", "")
	rest := decoded[catalogs.MatchPage](s, 200, "GET /api/matches?after="+url.QueryEscape(first.Next), "")
	if len(first.Items) != 2 || first.Items[0].Item != "bag" || !first.Items[0].Rejected || len(rest.Items) != 1 || rest.Next != "" {
		t.Errorf("the pages are %+v and %+v", first, rest)
	}
	s.refuses(422, refusal.InvalidInput, "POST /api/matches/forget", "{}")
}

func TestMatchingReadsNoPathFromTheServersDisk(t *testing.T) {
	s, dir := openSite(t, auth.Settings{}, nil), t.TempDir()
	file := filepath.Join(dir, "offers.csv")
	if err := os.WriteFile(file, []byte(campingFile("offers.csv")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, body := range []map[string]any{
		{"name": "r", "request": []byte("{items: [tent], catalogs: [" + asJSON(file) + "]}")},
		{"name": "r", "request": []byte("{items: [tent], catalogs: [offers.csv]}"), "dir": dir},
		{"name": "r", "request": []byte("{items: [tent], catalogs: [offers.csv]}"), "Dir": dir},
	} {
		s.refuses(422, refusal.InvalidInput, "POST /api/matches/propose-file", asJSON(body))
	}
}
