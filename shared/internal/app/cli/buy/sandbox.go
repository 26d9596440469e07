package buy

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func conditionFlags(cmd *cobra.Command, conditions, already *[]string) {
	cmd.Flags().StringArrayVar(conditions, "condition", nil, "a condition as a request has them, or a list, in `JSON`; it strikes between an order and its payment")
	cmd.Flags().StringArrayVar(already, "already", nil, "the same `JSON`, for what has struck before the first checkout")
}

func (a *app) sandboxCommand() *cobra.Command {
	var (
		addr, release, agentProfile string
		conditions, already, plays  []string
		o                           sandbox.Options
	)
	cmd := &cobra.Command{
		Use: "sandbox REQUEST", Short: "Serve a request's suppliers as virtual UCP merchants", Args: cobra.ExactArgs(1),
		Long: "Serve each of a request's suppliers as a merchant that speaks the Universal Commerce Protocol,\n" +
			"supplier S under /S. They take the payment token " + sandbox.Token + ", and /ledger lists what they took.\n\n" +
			"With --play, each merchant does what some real shops do:" + sandbox.PlayHelp(),
		Example: `  rehearsal sandbox request.yaml --addr 127.0.0.1:8182 --condition '{"kind": "lost_reply"}'` + "\n" +
			"  rehearsal sandbox request.yaml --play mcp --play api-key",
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, _, err := net.SplitHostPort(addr); err != nil || !auth.IsLoopback(addr) {
				return refusal.Invalid("--addr is %q, and a sandbox listens only on this machine.", addr).Then("Write one such as 127.0.0.1:8182.")
			}
			if err := o.SetPlays(release, plays); err != nil {
				return err
			}
			if agentProfile != "" {
				var err error
				if o.AgentProfile, err = os.ReadFile(agentProfile); err != nil {
					return refusal.Invalid("--agent-profile cannot be read: %v.", err).Then("Give a file that holds the buyer's UCP profile.")
				}
			}
			snapshot, err := a.snapshot(cmd.Context(), args[0])
			if err == nil {
				err = o.SetConditions(snapshot, conditions, already)
			}
			if err != nil {
				return err
			}
			return a.serveSandbox(cmd.Context(), addr, snapshot, o)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:8182", "the loopback `host:port` to listen on; port 0 picks a free one")
	cmd.Flags().StringVar(&release, "ucp", "", "the protocol's `release`: "+strings.Join(sandbox.Releases(), ", ")+" (default "+ucp.Current+", unless a play needs another)")
	cmd.Flags().StringArrayVar(&plays, "play", nil, "the `name` of something for the merchants to do, from the list above; may be repeated")
	cmd.Flags().StringVar(&agentProfile, "agent-profile", "", "a `file` with the buyer's profile, for --play signatures, which fetches one only from loopback")
	cmd.Flags().BoolVar(&o.Escalate, "escalate", false, "have every checkout ask for a person")
	conditionFlags(cmd, &conditions, &already)
	return cmd
}

func (a *app) snapshot(ctx context.Context, path string) (snapshot *doc.Snapshot, _ error) {
	sub, err := a.ReadRequest(path)
	if err != nil {
		return nil, err
	}
	err = a.WithHome(home.Options{}, func(h *home.Home) (err error) {
		snapshot, err = h.ReadRequest(ctx, a.Who, sub)
		return err
	})
	return snapshot, err
}

func (a *app) serveSandbox(ctx context.Context, addr string, snapshot *doc.Snapshot, o sandbox.Options) error {
	listener, err := session.Listen(ctx, addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	url, addresses := "http://"+listener.Addr().String(), map[string]string{}
	var lines []string
	for _, supplier := range snapshot.Source.Suppliers {
		addresses[supplier.Name] = sandbox.Address(url, supplier.Name)
		lines = append(lines, fmt.Sprintf("%q: {ucp: %q}", supplier.Name, addresses[supplier.Name]))
	}
	err = a.Print(map[string]any{"url": url, "release": o.Spoken(), "suppliers": addresses}, func() {
		a.Out.Line("The sandbox is at %s. It speaks UCP %s. Press Ctrl-C to stop.", url, o.Spoken())
		a.Out.Line("Apply with %s=%s, and see what was taken at %s/ledger.", ucp.EnvToken, sandbox.Token, url)
		a.Out.ShortSection("Before rehearsing, put these under suppliers in the request", lines, 20)
	})
	if err != nil {
		return err
	}
	return session.Serve(ctx, &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: sandbox.New(snapshot, o)}, listener)
}
