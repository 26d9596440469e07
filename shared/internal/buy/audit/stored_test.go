package audit_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
)

// Each zip in testdata was written by the release that introduced its formats or its rules:
// a searched plan under stress, accepted and then applied through a fallback.
// That of rules 2 has a refused code, a shipping option, extra units and optional items.
// A reviewer may hold one like it for years, so never replace one; add another.
func TestStoredBundlesStillVerify(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.zip")
	if len(paths) == 0 {
		t.Fatal("there are no stored bundles")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if v := checkFile(data, audit.Options{}); !v.OK || v.Signer == "" {
			t.Errorf("%s: %v", path, v.Problems)
		}
	}
}
