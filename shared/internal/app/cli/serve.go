package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) serveCommand() *cobra.Command {
	var addr, level string
	var applying, shareEpisodes bool
	flags := map[string]*string{}
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the page and the HTTP API", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := a.signInSettings(flags)
			if err != nil {
				return a.withFlagNames(err, flags)
			}
			log, err := a.serverLog(level, settings)
			if err != nil {
				return err
			}
			on, err := deploy.ParseApply(a.Getenv(deploy.EnvApply))
			if err != nil {
				return refusal.Invalid("In %s, %v.", deploy.EnvApply, err).Then("Write one of those.")
			}
			if cmd.Flags().Changed("apply") {
				on = applying
			}
			if shareEpisodes && settings.HasOrgs() {
				return refusal.Invalid("--share-episodes does not go with an organisation claim or a map to organisations, since this machine's episodes belong to none of the organisations.").
					Then("Leave it out, and read them with \"rehearsal episodes\".")
			}
			return a.serve(cmd.Context(), addr, settings, on, shareEpisodes, log)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", session.DefaultAddress, "the `host:port` to listen on; port 0 picks a free one")
	cmd.Flags().StringVar(&level, "log-level", "", "the least `level` to log: debug, info (each request; the default with sign-in), warn or error")
	cmd.Flags().BoolVar(&applying, "apply", false, "let accepted plans be bought from real merchants (or $"+deploy.EnvApply+"=on)")
	cmd.Flags().BoolVar(&shareEpisodes, "share-episodes", false, "show the episodes of agents tested on this machine to people who sign in")
	for _, f := range signInFlags {
		flags[f.variable] = cmd.Flags().String(f.name, "", f.usage+" (or $"+f.variable+")")
	}
	return cmd
}

// serverLog writes text to a terminal, and JSON lines to anything else.
func (a *app) serverLog(name string, settings auth.Settings) (*slog.Logger, error) {
	level := slog.LevelWarn
	if settings.Enabled() {
		level = slog.LevelInfo
	}
	if name != "" && level.UnmarshalText([]byte(name)) != nil {
		return nil, refusal.Invalid("--log-level is %q.", name).Then("Give debug, info, warn or error.")
	}
	options := &slog.HandlerOptions{Level: level}
	if term.IsTerminal(a.Stderr) {
		return slog.New(slog.NewTextHandler(a.Stderr, options)), nil
	}
	return slog.New(slog.NewJSONHandler(a.Stderr, options)), nil
}

// checkAddress refuses an address that others can reach, unless they must sign in.
func checkAddress(addr string, settings auth.Settings) error {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return refusal.Invalid("--addr is %q, which is not a host and a port.", addr).Then("Write one such as 127.0.0.1:8080.")
	}
	if !settings.Enabled() && !auth.IsLoopback(addr) {
		return refusal.Invalid("With no sign-in, anyone who could reach %s could decide your purchases.", addr).
			Then("Use a loopback address, such as 127.0.0.1:8080, or give --oidc-issuer and --oidc-client-id.")
	}
	return nil
}

func (a *app) serve(ctx context.Context, addr string, settings auth.Settings, applying, shareEpisodes bool, log *slog.Logger) (err error) {
	if err := checkAddress(addr, settings); err != nil {
		return err
	}
	enableApplying, stopApplying := func(*service.Config) {}, func() {}
	if applying {
		if enableApplying, stopApplying, err = home.ApplyBehind(a.Getenv); err != nil {
			return err
		}
	}
	adjust := func(c *service.Config) {
		c.MaxRuns, c.ShareEpisodes = settings.MaxRuns, shareEpisodes
		if settings.PublicURL != "" {
			c.Agent.DefaultTo(settings.PublicURL + deploy.UCPProfilePath)
		}
		enableApplying(c)
	}
	return a.WithHome(home.Options{Serving: true, Log: log, Adjust: adjust}, func(h *home.Home) error {
		defer stopApplying()
		return a.serveHome(ctx, h, addr, settings, log)
	})
}

func (a *app) serveHome(ctx context.Context, h *home.Home, addr string, settings auth.Settings, log *slog.Logger) error {
	listener, err := session.Listen(ctx, addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := h.Resume(ctx); err != nil {
		return fmt.Errorf("resume unfinished runs: %w", err)
	}
	if err := h.ResumePurchases(ctx); err != nil {
		log.ErrorContext(ctx, "could not resume every unfinished purchase; apply each again", "error", err)
	}
	if !auth.IsLoopback(addr) {
		log.WarnContext(ctx, "serving plain http: put a proxy with TLS in front, or tokens cross the network in the clear")
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, Handler: a.handler(h, settings, log)}
	forget, err := a.NoteAddress(listener.Addr().String())
	if err != nil {
		log.WarnContext(ctx, "could not note this address in the data folder, so other commands will link to "+session.DefaultAddress, "error", err)
	}
	defer forget()
	url := "http://" + listener.Addr().String()
	if err := a.Print(map[string]string{"url": url}, func() { a.Out.Line("Rehearsal is at %s. Press Ctrl-C to stop.", url) }); err != nil {
		return err
	}
	return session.Serve(ctx, server, listener)
}

// handler serves the page and the API. With no sign-in, every request counts as this machine's user.
func (a *app) handler(h *home.Home, settings auth.Settings, log *slog.Logger) http.Handler {
	config := api.Config{Service: h.Service, Page: a.page, Transfers: h.Transfers, Version: a.version, Log: log}
	if settings.Enabled() {
		config.SignIn = auth.NewIssuer(settings)
	} else {
		config.Loopback, config.Authenticate = true, func(*http.Request) (auth.Principal, error) { return a.Who, nil }
	}
	return api.New(config)
}

var signInFlags = []struct{ name, variable, usage string }{
	{"oidc-issuer", deploy.EnvIssuer, "have people sign in at this OpenID Connect issuer's `URL`"},
	{"oidc-client-id", deploy.EnvClientID, "the `id` of a client that the issuer knows, whose secret, if it has one, goes in $" + deploy.EnvClientSecret},
	{"oidc-roles", deploy.EnvRoleMap, "a `map` to roles, such as email:ann@example.com=owner,domain:example.com=member,group:ID=buyer"},
	{"oidc-prompt", deploy.EnvPrompt, "the `prompt` that the issuer is sent: login, consent or select_account"},
	{"oidc-platform", deploy.EnvPlatform, "the client's `platform`: spa, if Entra knows it as a single-page application"},
	{"oidc-mcp-scope", deploy.EnvMCPScope, "the `scopes` that an assistant asks the issuer for"},
	{"public-url", deploy.EnvPublicURL, "the `URL` at which people reach this server; a client secret and an assistant's sign-in need it"},
	{"oidc-org-claim", deploy.EnvOrgClaim, "the `claim` that holds a user's organisation; without it there is one"},
	{"oidc-groups-claim", deploy.EnvGroupsClaim, "the `claim` that holds a user's groups"},
	{"max-runs", deploy.EnvMaxRuns, "the `number` of runs that a user may have in flight: 5 with sign-in, and 0 is any"},
}

// signInSettings reads each setting from flags, which is keyed by variable, or else from the environment.
// The secret has no flag, since other users of a machine can read a command's arguments.
func (a *app) signInSettings(flags map[string]*string) (auth.Settings, error) {
	var secret auth.Secret
	if value := strings.TrimSpace(a.Getenv(deploy.EnvClientSecret)); value != "" {
		secret = func(context.Context) (string, error) { return value, nil }
	}
	settings, err := auth.SettingsFromEnv(func(name string) string {
		if flag := flags[name]; flag != nil && *flag != "" {
			return *flag
		}
		return a.Getenv(name)
	}, secret)
	if err != nil {
		return settings, err
	}
	rules, err := policy.Load(a.Getenv(deploy.EnvRules))
	if err != nil {
		return settings, err
	}
	return settings, settings.Roles.Check(rules.Roles())
}

// withFlagNames names each setting in a refusal as the user gave it: by flag or by variable, or by both if it is missing.
func (a *app) withFlagNames(err error, flags map[string]*string) error {
	why := refusal.As(err)
	if why == nil {
		return err
	}
	for i, problem := range why.Problems {
		for _, f := range signInFlags {
			switch {
			case f.variable != problem.Field:
			case *flags[f.variable] != "":
				why.Problems[i].Field = "--" + f.name
			case a.Getenv(f.variable) == "":
				why.Problems[i].Field = "--" + f.name + " or " + f.variable
			}
		}
	}
	return why
}
