// Package home is Rehearsal on one machine: evidence in a folder, records in
// SQLite, a key in a file, and the state machine run in this process.
// Several processes may share one folder.
package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/buy/tasks"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/files"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// Options are a home's settings. The zero value of each is a working default.
type Options struct {
	Now         func() time.Time
	Log         *slog.Logger
	MaxValidFor time.Duration
	// Getenv reads the settings for shops, in place of [os.Getenv].
	Getenv func(string) string
	// Serving adds a place for uploads and downloads.
	Serving bool
	// Adjust may change the service's configuration before anything is built on it.
	Adjust func(*service.Config)
	// Sleep stands in for the waits between a task's tries.
	Sleep func(context.Context, time.Duration) error
}

// A Home is a service with its stores open.
type Home struct {
	*service.Service
	// Transfers serves the service's links, at [transfer.Path].
	Transfers http.Handler

	background *background
	workflow   *workflow
	records    *sqlite.Store
	signer     *folderSigner
	transit    string
}

// Open opens the data folder at dir, and makes it if need be. One that has lost its records is a [refusal.DataLost].
func Open(dir string, o Options) (*Home, error) {
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	live, err := Shops(dir, o.Getenv)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w; name another with --data", err)
	}
	evidence, err := files.Open(filepath.Join(dir, evidenceFolder))
	if err != nil {
		return nil, err
	}
	h := &Home{background: newBackground()}
	if h.records, err = openRecords(context.Background(), dir, o.Now); err != nil {
		return nil, err
	}
	h.signer = newFolderSigner(dir, h.records)
	config := service.Config{
		Deps: base.Deps{
			Evidence: evidence, Records: h.records, Signer: h.signer, Now: o.Now,
			Log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), Timezone: intake.LocalZone(),
		},
		Config: purchases.Config{Asker: live.Asker, Agent: live.Agent(), MaxValidFor: cmp.Or(o.MaxValidFor, deploy.DefaultMaxValidFor), AuditBytes: math.MaxInt64},
		Fetch:  live.Fetch,
	}
	config.Applying.Presence = presence(filepath.Join(dir, "applying"))
	if o.Serving {
		if config.Transit, err = h.openTransit(); err != nil {
			return nil, errors.Join(err, h.Close())
		}
		links := &transfer.Local{Store: config.Transit, Now: o.Now}
		config.Links, h.Transfers = links, links
	}
	if o.Adjust != nil {
		o.Adjust(&config)
	}
	work := &tasks.Tasks{Evidence: config.Evidence, Records: config.Records, Now: config.Now, Log: config.Log, Model: config.Assistant.Work}
	if h.workflow, err = newWorkflow(h.background, work, filepath.Join(dir, locksFolder), o.Sleep); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	config.Workflows = map[string]runs.Workflow{purchases.Kind: h.workflow}
	config.Workers = &workers{h, config.Log}
	h.Service = service.New(config)
	return h, nil
}

func (h *Home) openTransit() (_ store.Evidence, err error) {
	if h.transit, err = os.MkdirTemp("", "rehearsal-transit-"); err != nil {
		return nil, err
	}
	return files.Open(h.transit)
}

// Resume is [service.Service.Resume], with the runs put in order before any of them begins.
func (h *Home) Resume(ctx context.Context) error { return h.workflow.resume(ctx, h.Service.Resume) }

// Close stops what is under way, leaving unfinished runs to be resumed, and closes the stores.
func (h *Home) Close() error {
	h.background.close()
	return errors.Join(h.records.Close(), os.RemoveAll(h.transit))
}

// Person returns whoever uses this machine, where nobody signs in.
// REHEARSAL_NAME says what to call them in a brief.
func Person() auth.Principal {
	account := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "somebody")
	if current, err := user.Current(); err == nil {
		account = current.Username
	}
	return auth.Principal{Org: auth.LocalOrg, ID: account, Name: cmp.Or(os.Getenv("REHEARSAL_NAME"), account)}
}

// DefaultDir returns the data folder: REHEARSAL_DATA, or else one in the user's own.
func DefaultDir() (string, error) {
	if dir := os.Getenv("REHEARSAL_DATA"); dir != "" {
		return dir, nil
	}
	root, err := os.Getenv("XDG_DATA_HOME"), error(nil)
	switch {
	case filepath.IsAbs(root):
	case runtime.GOOS == "windows":
		root, err = os.UserCacheDir() // the local, not the roaming, application data
	case runtime.GOOS == "darwin":
		root, err = os.UserConfigDir()
	default:
		root, err = os.UserHomeDir()
		root = filepath.Join(root, ".local", "share")
	}
	if err != nil {
		return "", fmt.Errorf("find the user's data folder: %w; name one with --data or REHEARSAL_DATA", err)
	}
	return filepath.Join(root, "rehearsal"), nil
}

// agentKeyFile signs requests to merchants. It is made when one is first sent, and again if it is lost.
const agentKeyFile = "ucp-key.pem"

// Shops returns the client for live shops, with the data folder's key and the environment's credentials.
func Shops(dir string, getenv func(string) string) (*shops.Shops, error) {
	live, err := shops.New(getenv)
	if err != nil {
		return nil, err
	}
	credentials, err := ucp.ParseCredentials(deploy.EnvUCPCredentials, getenv(deploy.EnvUCPCredentials))
	if err != nil {
		return nil, err
	}
	agent := live.Agent()
	agent.Key = sign.File(filepath.Join(dir, agentKeyFile))
	agent.Credentials = func(context.Context) (ucp.Credentials, error) { return credentials, nil }
	return live, nil
}

// HasRecords reports whether a data folder has records that could be asked.
func HasRecords(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, recordsFile))
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// RevokedAt is [purchases.RevokedAt] for a data folder that [HasRecords]. Unlike [Open], it starts nothing and makes no key.
func RevokedAt(ctx context.Context, dir string, b *brief.Signed) (at time.Time, issued bool, err error) {
	records, err := sqlite.Open(filepath.Join(dir, recordsFile))
	if err != nil {
		return at, false, err
	}
	at, issued, err = purchases.RevokedAt(ctx, records, "", b)
	return at, issued, errors.Join(err, records.Close())
}
