//go:build unix

package agent

import (
	"context"
	"os/exec"
	"strings"
	"syscall"
)

func shell(ctx context.Context, command string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", command)
}

// shellKnows reports whether a bare name is a program on the path, or one of the shell's own words.
func shellKnows(name string) bool {
	return onPath(name) || shell(context.Background(), "command -v "+quote(name)).Run() == nil
}

// start starts cmd in a process group of its own, and returns what kills the group.
func start(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
}

func quote(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }
