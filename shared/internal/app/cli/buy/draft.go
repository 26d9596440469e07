package buy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type draftFlags struct {
	catalogs      []string
	out, timezone string
	run           bool
	model         func() *bool
}

func (a *app) draftCommand() *cobra.Command {
	var f draftFlags
	cmd := &cobra.Command{
		Use: "draft SENTENCE", Short: "Have the model turn a sentence into a request for you to check", Args: cobra.MinimumNArgs(1),
		Long: "Have the model turn a sentence into a request, and print it. Nothing is frozen until you confirm:\n" +
			"with --run you are asked, and otherwise you give the file to \"rehearsal run\".\n" +
			"Put the sentence in single quotes, or the shell will take $200 for a variable.",
		Example: "  rehearsal draft 'One tent and two lanterns by Friday 6 PM, under $200' --catalog offers.csv --run",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			return a.draft(ctx, strings.Join(args, " "), f)
		}),
	}
	cmd.Flags().StringArrayVar(&f.catalogs, "catalog", nil, "a catalog's `file` or address; give it once for each")
	cmd.Flags().StringVar(&f.out, "out", "", "write the request to this new `file`")
	cmd.Flags().StringVar(&f.timezone, "timezone", "", "the `zone` of the sentence's times (default: this machine's)")
	cmd.Flags().BoolVar(&f.run, "run", false, "ask whether the draft is right, and if so rehearse it")
	f.model = modelFlags(cmd)
	return cmd
}

// check validates the flags before the model is paid for, and returns the catalogs' paths relative to the request.
func (f draftFlags) check(asJSON bool) (catalogs []string, _ error) {
	if _, err := os.Lstat(f.out); f.out != "" && !errors.Is(err, fs.ErrNotExist) {
		return nil, refusal.Invalid("%s exists already.", f.out).Then("Name a new file.")
	}
	if f.run && (len(f.catalogs) == 0 || asJSON) {
		return nil, refusal.Invalid("--run needs a catalog, and a person to read the draft.").Then("Add --catalog FILE, and leave out --json.")
	}
	base, err := filepath.Abs(filepath.Dir(f.out))
	if info, statErr := os.Stat(base); err != nil || statErr != nil || !info.IsDir() {
		return nil, refusal.Invalid("There is no folder %s.", filepath.Dir(f.out)).Then("Make it, or name another file.")
	}
	for _, name := range f.catalogs {
		if !strings.Contains(name, "://") {
			if _, err := os.Stat(name); err != nil {
				return nil, refusal.Invalid("There is no catalog %s.", name).Then("Check its path.")
			}
			if name, err = filepath.Abs(name); err != nil {
				return nil, err
			}
			if relative, err := filepath.Rel(base, name); err == nil {
				name = filepath.ToSlash(relative)
			}
		}
		catalogs = append(catalogs, name)
	}
	return catalogs, nil
}

func (a *app) draft(ctx context.Context, sentence string, f draftFlags) error {
	catalogs, err := f.check(a.JSON)
	if err != nil {
		return err
	}
	drafted, err := a.Backend.Draft(ctx, a.Who, models.Sentence{Sentence: sentence, Timezone: f.timezone})
	if err != nil {
		return err
	}
	drafted.Request = drafted.Draft.YAML(catalogs)
	if a.JSON {
		err = a.PrintJSON(drafted)
	} else {
		_, err = io.WriteString(a.Stdout, drafted.Request) // Its values are quoted, so it is safe on a terminal.
	}
	if err == nil && f.out != "" {
		err = os.WriteFile(f.out, []byte(drafted.Request), 0o666)
	}
	if err != nil {
		return err
	}
	a.Err.Faint("Drafted by %s: %s.", drafted.Model, session.DescribeBill(drafted.Usage))
	if drafted.Draft.Unverified != "" {
		a.Err.Line("In its own words, unverified: “%s”", drafted.Draft.Unverified)
	}
	switch missing := drafted.Draft.Missing; {
	case len(missing) > 0 && f.run:
		return refusal.Invalid("The sentence gives no %s.", words.List(missing)).Then("Say it again with that, or complete the draft and give it to \"rehearsal run\".")
	case f.run:
		return a.confirmDraft(ctx, drafted.Request, f)
	case f.out != "":
		a.Err.Line("Nothing is frozen. Check %s, and then: %s", f.out, a.Command("run", f.out))
	default:
		a.Err.Line("Nothing is frozen. Save this, check it, and give it to \"rehearsal run\".")
	}
	return nil
}

func (a *app) confirmDraft(ctx context.Context, request string, f draftFlags) (err error) {
	fmt.Fprint(a.Stderr, "Rehearse this request? [y/N] ")
	answer, _ := a.ReadLine(ctx) // No answer is a no.
	if answer = strings.ToLower(answer); answer != "y" && answer != "yes" {
		fmt.Fprintln(a.Stderr, "Nothing was frozen.")
		return session.ErrNo
	}
	sub := purchases.Submission{Request: []byte(request), Name: cmp.Or(f.out, "the draft"), Model: f.model()}
	if sub.Dir, err = filepath.Abs(filepath.Dir(f.out)); err != nil {
		return err
	}
	return a.rehearse(ctx, sub, "")
}
