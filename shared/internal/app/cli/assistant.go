package cli

import (
	"context"
	"crypto/rand"
	"os"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/mcp"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// AssistantEnv is how the command reaches a model.
type AssistantEnv struct{ Connect model.Connector }

// assistantBackend is the part of a backend that models and assistants use.
type assistantBackend interface {
	mcp.Backend
	Model(ctx context.Context, who auth.Principal) (service.ModelStatus, error)
	CheckModel(ctx context.Context, who auth.Principal, name string) (service.ModelCheck, error)
	Draft(ctx context.Context, who auth.Principal, in service.Sentence) (service.Drafted, error)
	Allowance(ctx context.Context, who auth.Principal) (allowance.Balance, error)
	TopUp(ctx context.Context, who auth.Principal, amount usage.Cost, key string) (allowance.Balance, error)
}

func (a *app) assistantCommands() []*cobra.Command {
	return []*cobra.Command{a.draftCommand(), a.modelCommand(), a.allowanceCommand(), a.mcpCommand()}
}

// configureAssistant adds to the options with which a home is about to be opened.
func (a *app) configureAssistant(o *home.Options) error {
	settings, err := usage.ReadSettings(os.Getenv)
	adjust(o, func(c *service.Config) {
		if c.Assistant.Settings = settings; len(settings.Models) > 0 {
			caller := model.Caller{Models: settings.Models, Connect: a.Assistant.Connect, Now: c.Now}
			c.Assistant.Work = (&assistant.Assistant{Evidence: c.Evidence, Caller: caller, Log: c.Log}).Work
		}
	})
	return err
}

// modelFlags adds --model and --no-model, and returns what they chose: nil, if neither was given.
func modelFlags(cmd *cobra.Command) func() *bool {
	with := cmd.Flags().Bool("model", false, "insist on asking the model for a plan; one that is set up is asked anyway")
	without := cmd.Flags().Bool("no-model", false, "leave the model out")
	return func() *bool {
		if *without || cmd.Flags().Changed("model") {
			return new(*with && !*without)
		}
		return nil
	}
}

func (a *app) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "model", Short: "List the models that are set up, or check them", Args: cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c client, _ []string) error {
			status, err := c.Model(ctx, c.who)
			if err != nil {
				return err
			}
			return a.print(status, func(out *printer) {
				if !status.Enabled {
					out.line("No model is set up. Set %s, such as to bedrock, and run \"rehearsal model check\".", usage.EnvModel)
					return
				}
				out.line("A run or a draft reserves %s, and tries each of these that has a price, in order:", status.Reserve)
				for _, name := range status.Models {
					out.line("  %s", name)
				}
			})
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "check", Short: "Have each model call a tool and use its result, on the allowance", Args: cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c client, _ []string) error { return a.checkModels(ctx, c) }),
	})
	return cmd
}

func (a *app) checkModels(ctx context.Context, c client) error {
	status, err := c.Model(ctx, c.who)
	if err != nil {
		return err
	}
	if !status.Enabled {
		status.Models = []string{""} // The service's refusal says how to set one up.
	}
	var checks []service.ModelCheck
	ok := true
	for _, name := range status.Models {
		check, err := c.CheckModel(ctx, c.who, name)
		if err != nil {
			return err
		}
		checks, ok = append(checks, check), ok && check.OK
	}
	err = a.print(map[string]any{"ok": ok, "models": checks}, func(out *printer) {
		for _, check := range checks {
			if check.OK {
				out.styled(good, "%s works: %s.", check.Model, spent(check.Usage))
			} else {
				out.line("%s fails. %s", check.Model, check.Problem)
				if check.Usage.Charged > 0 {
					out.line("  The allowance was charged for %s.", spent(check.Usage))
				}
			}
		}
	})
	if err == nil && !ok {
		return errNo
	}
	return err
}

func spent(b usage.Bill) string {
	return words.Count(b.Calls, "call") + ", " + words.Count(b.Tokens.Total(), "token") + ", " + b.Charged.String()
}

func (a *app) allowanceCommand() *cobra.Command {
	show := func(b allowance.Balance, err error) error {
		if err != nil {
			return err
		}
		return a.print(b, func(out *printer) {
			out.styled(strong, "%s is available for models, of %s granted.", b.Available, b.Granted)
			out.line("Spent %s, by the providers' own figures.", b.Spent)
			if b.Kept > 0 {
				out.line("Kept %s more, for calls that had no usage figures.", b.Kept)
			}
			out.line("Reserved %s for work under way; each run or draft reserves %s.", b.Reserved, b.Reserve)
		})
	}
	cmd := &cobra.Command{
		Use: "allowance", Short: "Show what models have spent and may spend", Args: cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c client, _ []string) error { return show(c.Allowance(ctx, c.who)) }),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "top-up AMOUNT", Short: "Add US dollars to the allowance", Example: "  rehearsal allowance top-up 10", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			amount, err := usage.ParseAmount(args[0])
			if err != nil {
				return err
			}
			return show(c.TopUp(ctx, c.who, amount, rand.Text()))
		}),
	})
	return cmd
}

// modelLines says what a model had to do with a run.
func modelLines(r *doc.Report) (lines []string) {
	m := r.Model
	if m == nil {
		return nil
	}
	if m.Plan != "" {
		lines = append(lines, "Plan "+m.Plan+" is from "+m.Name+". It passes "+r.Plan(m.Plan).Required.String()+" must-pass tests.")
	} else {
		lines = append(lines, m.Failure)
	}
	if m.Unverified != "" {
		lines = append(lines, "In its own words, unverified: “"+m.Unverified+"”")
	}
	if m.Calls > 0 {
		lines = append(lines, m.Says)
	}
	return lines
}
