// Package cli is the rehearsal command.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The exit statuses.
const (
	exitYes     = 0
	exitNo      = 1
	exitUsage   = 2
	exitFailure = 3
)

// Env is the command's surroundings.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Version        string
	// Page is what serve serves at /.
	Page fs.FS
	// Assistant is how to reach a model, which only a main can link.
	Assistant AssistantEnv
	// Interactive makes the command ask its questions even if Stdin is not a terminal.
	Interactive bool
}

// An app is one invocation of the command.
type app struct {
	Env
	json bool
	data string
	// local sets aside the server that the user has logged in to.
	local bool
	// onServer is set once the command has turned to that server.
	onServer bool
	// began is set once the command line has been accepted.
	began bool
	// keyboard reads the answers to questions, once one has been asked.
	keyboard *bufio.Reader
}

// errNo ends a command that has already given its clear no.
var errNo = errors.New("no")

// errReported ends a command that has already said what is wrong with its input.
var errReported = errors.New("bad input")

// Main runs the command with the given arguments, and returns its exit status.
func Main(ctx context.Context, args []string, env Env) int {
	a := &app{Env: env}
	root := &cobra.Command{
		Use:   "rehearsal",
		Short: "See what a purchase does when things go wrong, before money moves",
		Long: "Rehearsal executes each way of buying in virtual worlds where stock vanishes, prices jump\n" +
			"and payment replies are lost, has a separate verifier measure the results, and binds your\n" +
			"decision to that evidence. Start with \"rehearsal demo\", or \"rehearsal serve\" for the page.\n\n" +
			"Exit status: 0 yes, 1 a clear no, 2 bad input or usage, 3 any other failure.",
		Version:       env.Version,
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.began = true },
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document")
	root.PersistentFlags().StringVar(&a.data, "data", "", "the data `folder` (default: $REHEARSAL_DATA, or one in your own data folder)")
	root.PersistentFlags().BoolVar(&a.local, "local", false, "work on this machine, even after login")
	a.addCommands(root)
	root.SetArgs(args)
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)

	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.began {
		for _, arg := range args {
			a.json = a.json || arg == "--json"
		}
		message := strings.Join(strings.Fields(err.Error()), " ")
		err = refusal.New(refusal.InvalidInput, "%s.", strings.TrimSuffix(message, ".")).Then("Usage: %s. See \"%s --help\".", cmd.UseLine(), cmd.CommandPath())
	}
	return a.exit(err)
}

// addCommands lists the commands in help as a purchase meets them.
func (a *app) addCommands(root *cobra.Command) {
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Rehearse", slices.Concat([]*cobra.Command{a.serveCommand(), a.demoCommand(), a.runCommand(), a.catalogCommand(), a.columnsCommand()}, a.matchCommands(), []*cobra.Command{a.runsCommand(), a.cancelCommand(), a.showCommand(), a.againCommand(), a.compareCommand()})},
		{"Decide", slices.Concat([]*cobra.Command{a.acceptCommand(), a.declineCommand()}, a.approvalCommands())},
		{"Review", []*cobra.Command{a.briefCommand(), a.verifyCommand(), a.keyCommand(), a.recoverCommand()}},
		{"Buy", slices.Concat(a.orderCommands(), a.applyCommands(), []*cobra.Command{a.profileCommand()})},
		{"Use a model or an assistant", a.assistantCommands()},
		{"Test a buying agent", a.trialCommands()},
		{"Use a server", []*cobra.Command{a.loginCommand(), a.logoutCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(a.versionCommand())
}

func init() { cobra.EnableCommandSorting = false }

// exits gives the status of each refusal that is not a clear no.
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

func (a *app) exit(err error) int {
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	}
	if errors.Is(err, errReported) {
		return exitUsage
	}
	why := refusal.As(a.withFolder(err))
	switch {
	case why != nil:
	case errors.Is(err, context.Canceled):
		why = refusal.New(refusal.Cancelled, "The command was interrupted.").Then("Give it again to carry on.")
	default:
		why = refusal.New(refusal.Internal, "%v", err)
	}
	if a.json {
		if a.printJSON(map[string]any{"error": wholeRefusal(why)}) == nil {
			return cmp.Or(exits[why.Code], exitNo)
		}
	}
	out := newPrinter(a.Stderr)
	for i, line := range why.Lines() {
		if i == 0 {
			line = "rehearsal: " + line
		}
		out.line("%s", line)
	}
	return cmp.Or(exits[why.Code], exitNo)
}

// wholeRefusal puts all of a refusal in its message, so that a script which shows only that still shows everything.
func wholeRefusal(why *refusal.Error) refusal.Error {
	whole := *why
	whole.Message = why.Error()
	return whole
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print(map[string]string{"version": a.Version}, func(out *printer) { out.line("rehearsal %s", a.Version) })
		},
	}
}
