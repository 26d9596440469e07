// Package local starts Rehearsal on one machine.
package local

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/connect"
	"github.com/rehearsal/rehearsal/web"
)

// Main runs the rehearsal command with this process's arguments and streams,
// and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second interrupt ends the process at once
	return cli.Main(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Version: version(), Page: web.Files(),
		ConnectModel: connect.Model,
	})
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
