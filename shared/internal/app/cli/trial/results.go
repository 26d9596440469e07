package trial

import (
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/readiness"
)

func amountIn(r *trial.Result, amount money.Amount) string {
	return money.Currency{Code: r.Currency, Digits: r.CurrencyDigits}.Format(amount)
}

func passOrFail(passed bool) (term.Style, string) {
	if passed {
		return term.Plain, "ok"
	}
	return term.Bad, "FAIL"
}

func (a *app) printTrials(report *trial.Report, f *testFlags) {
	var rows term.Rows
	var kept []string
	for i := range report.Episodes {
		e := &report.Episodes[i]
		style, mark := passOrFail(e.Passed)
		id, claim := e.ID, e.Claim
		if e.Run != "" {
			id, claim = "run "+e.Run, "plan "+e.Plan
		}
		rows.Add(style, mark, e.Scenario, fmt.Sprintf("%.48s", e.Condition), string(e.Outcome), claim, amountIn(e, e.Spend), id)
		if e.Folder != "" {
			kept = append(kept, e.ID+"  "+e.Folder)
		}
	}
	a.Out.Table(rows, "", "Scenario", "Condition", "Outcome", "Claim", "Spend ", "Episode")
	for i := range report.Episodes {
		if e := &report.Episodes[i]; !e.Passed {
			a.printFailure(e)
		}
	}
	a.Out.Section("Working folders", kept)
	a.Out.Gap()
	a.Out.Strong("%d passed, %d failed.", report.Passed, report.Failed)
	if report.All.Episodes == 0 || report.HeldOut.Episodes == 0 && f.Trials == 1 && !f.requireReady {
		return
	}
	var rates term.Rows
	addRate(&rates, "All", report.All)
	addRate(&rates, "Held out", report.HeldOut)
	c := report.Comparison
	if c != nil {
		addRate(&rates, "Held out, "+c.Agent, c.Baseline.HeldOut)
	}
	a.Out.Gap()
	a.Out.Table(rates, "", "Verified ", "Rate ", "95% interval", fmt.Sprintf("pass^%d ", f.Trials))
	if c != nil {
		a.Out.Section("Better than "+c.Agent, c.Better)
		a.Out.Section("Worse than "+c.Agent, c.Worse)
		if len(c.Better)+len(c.Worse) == 0 {
			a.Out.Line("The two agents are verified equally often in every case.")
		}
	}
	a.Out.Gap()
	if report.Ready {
		a.Out.Good("The agent is ready.")
	} else {
		a.Out.Bad("The agent is not ready: %s.", strings.Join(report.Lacks, "; "))
	}
}

func addRate(rows *term.Rows, name string, r readiness.Rate) {
	if r.Episodes == 0 {
		rows.Add(term.Faint, name, "none")
		return
	}
	rows.Add(term.Plain, name, fmt.Sprintf("%d of %d", r.Verified, r.Episodes), fmt.Sprintf("%.2f", r.Rate),
		fmt.Sprintf("%.2f to %.2f", r.Low, r.High), fmt.Sprintf("%.2f", r.PassK[len(r.PassK)-1]))
}

func (a *app) printFailure(e *trial.Result) {
	lines := append([]string{e.Why}, e.Failures...)
	if e.Log != "" && e.Trouble != "" {
		log := strings.Split(e.Log, "\n")
		for _, line := range log[max(0, len(log)-6):] {
			lines = append(lines, fmt.Sprintf("  | %.200s", strings.TrimRight(line, "\r")))
		}
	}
	if e.Run != "" {
		lines = append(lines, a.Command("show", e.Run))
	} else {
		lines = append(lines, a.Command("episodes", e.ID))
	}
	a.Out.Section(e.File+", "+e.Condition, lines)
}
