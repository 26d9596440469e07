package buy

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) againCommand() *cobra.Command {
	var f rehearseFlags
	var sub purchases.Submission
	var quantities, to []string
	cmd := &cobra.Command{
		Use: "again RUN", Short: "Rehearse a run's request with today's catalogs, and say what moved", Args: cobra.ExactArgs(1),
		Long: "Rehearse a run's request again, with its lists and catalogs as they are today. The flags change\n" +
			"the request for this run, and leave its file as it is.\n" +
			"For a run that was applied and is only partly bought, --rest rehearses just what is missing, with\n" +
			"the money that is left, at the prices and stock that the shops showed.",
		Example: "  rehearsal again RUN --deadline friday --quantity \"copy paper=30\"\n  rehearsal again RUN --take budget\n  rehearsal again RUN --rest",
		RunE: a.Connected(func(ctx context.Context, args []string) (err error) {
			if sub.Amend.Quantities, err = readQuantities(quantities); err != nil {
				return err
			}
			if sub.Amend.Destination, err = readDestination(to); err != nil {
				return err
			}
			sub.Again, sub.Model = args[0], f.model()
			return a.withAgainHint(a.rehearse(ctx, sub, f.out), sub)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&sub.Rest, "rest", false, "rehearse only what the run's purchase still lacks")
	flags.StringArrayVar(&sub.Without, "without", nil, "leave this `supplier` out of the rest")
	flags.StringVar(&sub.Take, "take", "", "make the change with this `id`, of those that the run proposes")
	flags.StringVar(&sub.Amend.Deadline, "deadline", "", "a new `time` by which everything must arrive")
	flags.StringVar(&sub.Amend.OrderAt, "order-at", "", "a new `time` of ordering, or now")
	flags.StringVar(&sub.Amend.Budget, "budget", "", "a new `amount` to spend at most")
	flags.Int64Var(&sub.Amend.Times, "times", 0, "a new `number` by which to multiply every quantity")
	flags.Func("stress", "a new `number` of disruptions for a stress condition to combine: 0, 1 or 2", func(text string) error {
		if !slices.Contains([]string{"0", "1", "2"}, text) {
			return errors.New("give 0, 1 or 2")
		}
		sub.Amend.Stress = new(int(text[0] - '0'))
		return nil
	})
	flags.StringArrayVar(&quantities, "quantity", nil, "a new number of units, as `ITEM=N`; 0 leaves the item out")
	flags.StringArrayVar(&to, "to", nil, "a part of the destination, as `FIELD=VALUE`, such as \"street=1 Main St\"")
	f.add(cmd)
	return cmd
}

// withAgainHint adds to a refusal the flag that mends the stored request, since editing its file changes nothing.
// A hint for --rest must never lead to buying the whole request again.
func (a *app) withAgainHint(err error, sub purchases.Submission) error {
	why := refusal.As(err)
	if why == nil || len(why.Problems) == 0 || why.Remedy != "" {
		return err
	}
	late := slices.ContainsFunc(why.Problems, func(p refusal.Problem) bool { return p.Field == "deadline" })
	switch {
	case late && sub.Rest:
		return why.Then("To give the rest a new deadline: %s", a.Command("again --rest --deadline friday", sub.Again))
	case late:
		return why.Then("To give this run a new deadline: %s", a.Command("again --deadline friday", sub.Again))
	case sub.Rest:
		return err
	}
	return why.Then(`This is the request as it was then. Leave an item out with --quantity "ITEM=0"; for any other change, edit the request, ` +
		`run it, and compare the two runs.`)
}

func readDestination(pairs []string) (map[string]string, error) {
	fields := map[string]string{}
	for _, pair := range pairs {
		field, value, found := strings.Cut(pair, "=")
		if !found || value == strings.ToUpper(field) {
			return nil, refusal.Invalid("%.64q does not give a field of the destination and its value.", pair).Then(`Write it as --to "street=1 Main St".`)
		}
		fields[strings.TrimSpace(field)] = value
	}
	return fields, nil
}

func readQuantities(pairs []string) (map[string]int64, error) {
	quantities := map[string]int64{}
	for _, pair := range pairs {
		at := strings.LastIndex(pair, "=")
		n, err := strconv.ParseInt(strings.TrimSpace(pair[at+1:]), 10, 64)
		if at < 1 || err != nil {
			return nil, refusal.Invalid("%.64q does not give an item and a whole number.", pair).Then(`Write it as --quantity "lantern=3".`)
		}
		quantities[strings.TrimSpace(pair[:at])] = n
	}
	return quantities, nil
}
