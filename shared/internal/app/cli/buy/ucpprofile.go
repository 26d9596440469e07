package buy

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) ucpProfileCommand() *cobra.Command {
	var release, out string
	cmd := &cobra.Command{
		Use: "ucp-profile", Short: "Print or write the agent profile that UCP merchants ask for", Args: cobra.NoArgs,
		Long: "A merchant reads this profile to learn what Rehearsal can do, and which key signs this machine's requests.\n" +
			"It holds no secret. Write it with --out, host the files over https, and set " + deploy.EnvUCPProfile + "\n" +
			"to https://HOST/" + ucp.ReleaseMark + ".json. A server has its own, at " + deploy.UCPProfilePath + ".",
		RunE: func(cmd *cobra.Command, _ []string) error {
			live, err := a.Shops()
			if err != nil {
				return err
			}
			if out != "" {
				return a.writeProfiles(cmd.Context(), live.Agent(), out)
			}
			document, err := live.Agent().Document(cmd.Context(), release)
			if err == nil {
				_, err = a.Stdout.Write(document)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&release, "release", ucp.Newest, "the `release` of UCP: "+strings.Join(ucp.Releases(), ", "))
	cmd.Flags().StringVar(&out, "out", "", "write RELEASE.json for every release into this `folder`")
	cmd.MarkFlagsMutuallyExclusive("release", "out")
	return cmd
}

func (a *app) writeProfiles(ctx context.Context, agent *ucp.Agent, dir string) error {
	var files []string
	for _, release := range ucp.Releases() {
		document, err := agent.Document(ctx, release)
		if err != nil {
			return err
		}
		file := filepath.Join(dir, release+".json")
		if err = os.MkdirAll(dir, 0o755); err == nil {
			err = os.WriteFile(file, document, 0o644)
		}
		if err != nil {
			return refusal.Invalid("The profile cannot be written: %v.", err).Then("Give --out a folder that you may write to.")
		}
		files = append(files, file)
	}
	return a.Print(map[string][]string{"files": files}, func() {
		a.Out.Line("Wrote %d profiles into %s. Host them over https, with no redirect and \"Cache-Control: public, max-age=300\", and then set:", len(files), dir)
		a.Out.Line("  %s='https://HOST/%s.json'", deploy.EnvUCPProfile, ucp.ReleaseMark)
	})
}
