package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestTheProfilesThatAreWrittenKeepTheirKey(t *testing.T) {
	s := newShopper(t)
	s.sees(s.gives(exitYes, "ucp-profile", "--out", s.path("site")), deploy.EnvUCPProfile, "{release}.json")
	for _, release := range ucp.Releases() {
		written := string(buytest.Must(os.ReadFile(s.path("site/" + release + ".json"))))
		if printed := s.gives(exitYes, "ucp-profile", "--release", release); printed != written || !strings.Contains(written, release) {
			t.Errorf("%s was written, and %s is printed", written, printed)
		}
	}
	if _, err := os.Stat(filepath.Join(s.data, "signing-key.pem")); err == nil {
		t.Error("the key that signs briefs was used")
	}
	s.sees(s.gives(exitUsage, "ucp-profile", "--release", "soon"), "Give one of 2026-01-11")
}

func TestBadCredentialsStopACommandWithoutBeingShown(t *testing.T) {
	t.Setenv(deploy.EnvUCPCredentials, `{"http://shop.example": {"api_key": "hush"}}`)
	if said := (shopper{t, t.TempDir(), t.TempDir()}).gives(exitUsage, "runs"); !strings.Contains(said, deploy.EnvUCPCredentials) || strings.Contains(said, "hush") {
		t.Error(said)
	}
}
