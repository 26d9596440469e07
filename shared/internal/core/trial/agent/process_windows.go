package agent

import (
	"context"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

// start starts cmd and puts it in a job, which its children join, and returns
// what kills the job. A child that starts in the moment between is missed.
func start(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	// This fails only for a process that has ended already.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return kill, nil
}

func quote(path string) string { return `"` + path + `"` }

// shellKnows leaves a bare name to cmd, which cannot be asked about its own words.
func shellKnows(string) bool { return true }
