package api_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/episodes"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestEpisodesOpenAsCellsDo(t *testing.T) {
	s, who := openSite(t, auth.Settings{}, nil), home.Person()
	path := filepath.Join(t.TempDir(), "idle.yaml")
	request := buytest.Must(filepath.Abs("../../../../examples/camping/request.yaml"))
	if err := os.WriteFile(path, []byte("request: '"+request+"'\nagent: {fixture: {claim: done}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	var last *trial.Record
	runner := trial.Runner{Trials: 3, Save: func(ctx context.Context, r *trial.Record) error {
		last = r
		return s.home.SaveEpisode(ctx, who, r)
	}}
	buytest.Must(runner.Run(t.Context(), buytest.Must(s.home.Scenarios(who).LoadAll(t.Context(), []string{path}))))

	first := decoded[episodes.EpisodePage](s, 200, "GET /api/episodes?limit=2", "")
	if rest := decoded[episodes.EpisodePage](s, 200, "GET /api/episodes?after="+first.Next, ""); len(first.Episodes) != 2 || len(rest.Episodes) != 1 || !rest.Episodes[0].FalseCompletion {
		t.Fatalf("the pages are %+v and %+v", first, rest)
	}
	e := decoded[episodes.Episode](s, 200, "GET /api/episodes/"+last.ID, "")
	if step := e.Steps[e.ClaimLine-1]; step.Mark != "trouble" || e.Journal != last.Journal || s.want(200, "GET /api/episodes/"+last.ID+"/journal", "") != e.Journal {
		t.Errorf("got %+v", e)
	}
	s.refuses(404, refusal.NotFound, "GET /api/episodes/none", "")

	last.Journal = strings.Replace(last.Journal, `"done"`, `"gave_up"`, 1)
	if err := s.home.SaveEpisode(t.Context(), who, last); err != nil {
		t.Fatal(err)
	}
	if _, err := s.home.Episode(t.Context(), who, last.ID); !refusal.Is(err, refusal.IncompleteEvidence) {
		t.Errorf("a changed journal gave %v", err)
	}
}
