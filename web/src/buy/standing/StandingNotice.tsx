import { type ReactNode, useId } from "react";
import { Link } from "wouter";
import { isIn, purchased, useRun } from "../../api/runs";
import type { Run } from "../../api/types";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { lookOf } from "../../ui/Badge";
import { Notice } from "../../ui/Notice";
import { type Here, NextSteps } from "./NextSteps";

/** Says where a run stands, in the server's words, and offers its next steps. */
export function StandingNotice({ run, here, children }: { run: Run; here?: Here; children?: ReactNode }) {
  const { says, expires_at, warnings, family } = run.standing;
  const { tone } = lookOf(run);
  return (
    <Notice tone={tone === "good" && warnings.length > 0 ? "warn" : tone} title={says}>
      {expires_at && isIn(run, "expired", "brief_expired") && <p>It expired {localTime(expires_at)}.</p>}
      {family?.given_up && <p>The rest was given up {localTime(family.given_up.at)}.</p>}
      {children}
      <NextSteps run={run} here={here} />
    </Notice>
  );
}

export function Warnings({ run }: { run: Run }) {
  const warnings = new Set([...run.standing.warnings, ...(run.ask?.says ? [run.ask.says] : [])]);
  return [...warnings].map((warning) => <Notice key={warning} tone="warn" title={warning} />);
}

function Relative({ id, name }: { id: string; name: string }) {
  const run = useRun(id).data;
  return (
    <li>
      <Link href={run && isIn(run, ...purchased) ? routes.receipts(id) : routes.run(id)}>{name}</Link>
      {run && `: ${run.standing.says}`}
    </li>
  );
}

/** Links a first purchase to the runs that buy its rest, and each of those back to it. */
export function Family({ run }: { run: Run }) {
  const { rest_of, rests } = run.standing;
  const heading = useId();
  if (!rest_of && rests.length === 0) return null;
  return (
    <nav className="card stack tight" aria-labelledby={heading}>
      <strong id={heading}>{rest_of ? "This is the rest of an earlier purchase" : "The rest of this purchase"}</strong>
      <ul className="sentences">
        {rest_of && <Relative id={rest_of} name="The first purchase" />}
        {rests.map((id, i) => (
          <Relative key={id} id={id} name={rests.length > 1 ? `The rest, try ${i + 1}` : "The rest"} />
        ))}
      </ul>
    </nav>
  );
}
