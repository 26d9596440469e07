package trial

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/generate"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/starter"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init [FOLDER]", Short: "Write a working scenario, its JSON Schema and an example agent", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			files, err := starter.Files()
			if err != nil {
				return err
			}
			paths, err := writeScenarios(dir, files, "Name another folder, as in \"rehearsal init trials\".")
			if err != nil {
				return err
			}
			return a.Print(map[string]any{"files": paths}, func() {
				a.Out.Line("Wrote %s.", words.Count(len(paths), "file"))
				a.Out.Lines("  ", paths...)
				first := filepath.Join(dir, "scenario.yaml")
				a.Out.Section("Next", []string{
					a.Command("test", first),
					a.Command("test --agent "+term.Quote("python3 agent.py"), first),
					a.Command("test --generate", filepath.Join(dir, "request.yaml")),
				})
			})
		},
	}
}

func (a *app) generate(ctx context.Context, loader *scenario.Loader, request, dir string) error {
	next := time.Now().Add(progressEvery)
	suite, err := generate.Suite(ctx, loader, request, dir, func(n int) {
		if time.Now().After(next) {
			next = time.Now().Add(progressEvery)
			fmt.Fprintf(a.Stderr, "%s so far…\n", words.Count(n, "fair scenario"))
		}
	})
	if err != nil {
		return err
	}
	files, held := map[string][]byte{}, 0
	for _, f := range suite {
		files[f.Name] = f.Data
		if f.HeldOut {
			held++
		}
	}
	paths, err := writeScenarios(dir, files, "Remove the old suite, or name another folder with --out.")
	if err != nil {
		return err
	}
	return a.Print(map[string]any{"folder": dir, "scenarios": len(suite), "held_out": held, "files": paths}, func() {
		a.Out.Line("Wrote %s to %s, with %d of them held out.", words.Count(len(suite), "fair scenario"), dir, held)
		a.Out.Section("Next", []string{a.Command("test --agent COMMAND", dir)})
	})
}

// writeScenarios writes files, and the scenarios' schema, into a folder. If any
// exists with other bytes, it writes nothing. The schema is always brought up to date.
func writeScenarios(dir string, files map[string][]byte, remedy string) (paths []string, _ error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, files[name]) {
			return nil, refusal.Invalid("%s exists already, so nothing was written.", path).Then("%s", remedy)
		}
	}
	files[generate.SchemaFile] = scenario.Schema
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, refusal.Invalid("The folder cannot be made: %v.", err).Then("Name another.")
		}
		if err := os.WriteFile(path, files[name], 0o666); err != nil {
			return nil, fmt.Errorf("write the scenarios: %w", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
