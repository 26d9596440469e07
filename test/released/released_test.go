package released_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	pin  = flag.String("pin", "", "write today's facts to this folder in testdata")
	root = flag.String("root", "../..", "the checkout to examine")
)

func TestWhatWasReleasedIsStillOffered(t *testing.T) {
	binary := os.Getenv("REHEARSAL_BINARY")
	if binary == "" {
		binary = filepath.Join(t.TempDir(), "rehearsal")
		if said, err := exec.CommandContext(t.Context(), "go", "build", "-C", *root, "-o", binary, "./cmd/rehearsal").CombinedOutput(); err != nil {
			t.Fatalf("build: %v\n%s", err, said)
		}
	}
	// Looking at the file also tells "go test" to run this again when the binary has changed.
	if _, err := os.Stat(binary); err != nil {
		t.Fatal(err)
	}
	check(t, "commands.txt", commandFacts(t, binary))
	check(t, "api.txt", apiFacts(t, binary))
	check(t, "go.txt", goFacts(t, *root))
}

// check demands that today's facts include those in every release's file of some name.
func check(t *testing.T, name string, today []string) {
	t.Helper()
	slices.Sort(today)
	if *pin != "" {
		folder := filepath.Join("testdata", *pin)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(slices.Compact(slices.Clone(today)), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join("testdata", "*", name))
	if len(files) == 0 {
		t.Fatalf("No release has a %s.", name)
	}
	for _, file := range files {
		pinned, err := os.ReadFile(file)
		if err != nil || len(pinned) == 0 {
			t.Fatalf("%s is empty or cannot be read: %v", file, err)
		}
		for line := range strings.Lines(string(pinned)) {
			fact := strings.TrimSpace(line)
			if _, found := slices.BinarySearch(today, fact); !found {
				t.Errorf("%s has a fact that no longer holds: %s", file, fact)
			}
		}
	}
}
