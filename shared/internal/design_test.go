package internal_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestTheDesignListsEveryPackage(t *testing.T) {
	design, err := os.ReadFile("../../docs/design.md")
	if err != nil {
		t.Fatal(err)
	}
	_, tables, _ := strings.Cut(string(design), "\n## Packages\n")
	tables, _, _ = strings.Cut(tables, "\n## ")
	listed := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9/]+)` \\| \\w").FindAllStringSubmatch(tables, -1) {
		listed[row[1]] = true
	}
	packages := map[string]bool{}
	err = fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if folder := path.Dir(name); path.Ext(name) == ".go" && folder != "." && !strings.Contains(folder, "testdata") {
			packages[folder] = true
		}
		return err
	})
	if err != nil || len(packages) == 0 {
		t.Fatalf("found %d packages: %v", len(packages), err)
	}
	for name := range packages {
		if !listed[name] {
			t.Errorf("Give %s a line under Packages in docs/design.md.", name)
		}
	}
	for name := range listed {
		if !packages[name] {
			t.Errorf("docs/design.md lists %s, which is gone.", name)
		}
	}
}
