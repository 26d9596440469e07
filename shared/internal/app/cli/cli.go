// Package cli is the rehearsal command. It holds the commands that belong to no one kind of run;
// packages buy, catalogs and trial hold the rest.
//
// To add a command, write it in a file of its name, list it in its package's commands, and name it in helpGroups.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/buy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Env is what the command takes from its process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Getenv reads settings. It is [os.Getenv] by default.
	Getenv  func(string) string
	Version string
	Page    fs.FS
	// ConnectModel is passed in so that this package links no model's SDK.
	ConnectModel model.Connector
	// Interactive makes the command ask its questions even if Stdin is not a terminal.
	Interactive bool
}

type app struct {
	*session.Session
	version string
	page    fs.FS
}

func (a *app) commands() []*cobra.Command {
	return slices.Concat(buy.Commands(a.Session), catalogs.Commands(a.Session), trial.Commands(a.Session), []*cobra.Command{
		a.allowanceCommand(), a.approvalsCommand(), a.cancelCommand(), a.declineCommand(), a.keyCommand(),
		a.loginCommand(), a.logoutCommand(), a.mcpCommand(), a.modelCommand(), a.recoverCommand(),
		a.revokeCommand(), a.runsCommand(), a.serveCommand(), a.verifyCommand(), a.versionCommand(), a.withdrawCommand(),
	})
}

// helpGroups lists the commands for help, in the order in which a purchase needs them. Any others come last.
var helpGroups = []struct{ title, commands string }{
	{"Rehearse", "serve demo run catalog columns match matches runs cancel show again compare"},
	{"Decide", "accept decline ask withdraw approvals revoke"},
	{"Review", "brief verify key recover"},
	{"Buy", "orders apply receipts settle give-up sandbox ucp-profile"},
	{"Use a model or an assistant", "draft model allowance mcp"},
	{"Test a buying agent", "init test episodes"},
	{"Use a server", "login logout"},
}

func init() { cobra.EnableCommandSorting = false }

func addInGroups(root *cobra.Command, commands []*cobra.Command) {
	for _, group := range helpGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for name := range strings.FieldsSeq(group.commands) {
			i := slices.IndexFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == name })
			commands[i].GroupID = group.title
			root.AddCommand(commands[i])
			commands = slices.Delete(commands, i, i+1)
		}
	}
	root.AddCommand(commands...)
}

// Main runs the command with the given arguments, and returns its exit status.
func Main(ctx context.Context, args []string, env Env) int {
	if env.Getenv == nil {
		env.Getenv = os.Getenv
	}
	s := &session.Session{Terminal: term.New(env.Stdin, env.Stdout, env.Stderr), Getenv: env.Getenv, ConnectModel: env.ConnectModel}
	s.Interactive = env.Interactive
	a := &app{s, env.Version, env.Page}
	parsed := false
	root := &cobra.Command{
		Use:   "rehearsal",
		Short: "See what a purchase does when things go wrong, before money moves",
		Long: "Rehearsal executes each way of buying in virtual worlds where stock vanishes, prices jump\n" +
			"and payment replies are lost, has a separate verifier measure the results, and binds your\n" +
			"decision to that evidence. Start with \"rehearsal demo\", or \"rehearsal serve\" for the page.\n\n" +
			"Exit status: 0 yes, 1 a clear no, 2 bad input or usage, 3 any other failure.",
		Version:       env.Version,
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { parsed = true },
	}
	root.PersistentFlags().BoolVar(&a.JSON, "json", false, "print one JSON document")
	root.PersistentFlags().StringVar(&a.Data, "data", "", "the data `folder` (default: $REHEARSAL_DATA, or one in your own data folder)")
	root.PersistentFlags().BoolVar(&a.Local, "local", false, "work on this machine, even after login")
	addInGroups(root, a.commands())
	root.SetArgs(args)
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)

	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		a.JSON = a.JSON || slices.Contains(args, "--json")
		message := strings.Join(strings.Fields(err.Error()), " ")
		err = refusal.Invalid("%s.", strings.TrimSuffix(message, ".")).Then("Usage: %s. See \"%s --help\".", cmd.UseLine(), cmd.CommandPath())
	}
	return a.exit(err)
}

// The exit statuses.
const (
	exitYes     = 0
	exitNo      = 1
	exitUsage   = 2
	exitFailure = 3
)

// exits maps a refusal's code to its exit status. Any other code means exitNo.
var exits = map[refusal.Code]int{
	refusal.InvalidInput:    exitUsage,
	refusal.LimitExceeded:   exitUsage,
	refusal.NotFound:        exitUsage,
	refusal.KeyReused:       exitUsage,
	refusal.RunFailed:       exitFailure,
	refusal.Cancelled:       exitFailure,
	refusal.Unauthenticated: exitFailure,
	refusal.Unavailable:     exitFailure,
	refusal.TooManyRuns:     exitFailure,
	refusal.DataLost:        exitFailure,
	refusal.Internal:        exitFailure,
}

// exit prints a command's error, unless the command has printed it, and returns the exit status.
func (a *app) exit(err error) int {
	why := refusal.As(a.WithDataFlag(err))
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, session.ErrNo):
		return exitNo
	case errors.Is(err, session.ErrReported):
		return exitUsage
	case why != nil:
	case errors.Is(err, context.Canceled):
		why = refusal.New(refusal.Cancelled, "The command was interrupted.").Then("Give it again to carry on.")
	default:
		why = refusal.New(refusal.Internal, "%v", err)
	}
	if !a.JSON || a.PrintJSON(map[string]any{"error": session.ForJSON(why)}) != nil {
		for i, line := range why.Lines() {
			if i == 0 {
				line = "rehearsal: " + line
			}
			a.Err.Line("%s", line)
		}
	}
	return cmp.Or(exits[why.Code], exitNo)
}
