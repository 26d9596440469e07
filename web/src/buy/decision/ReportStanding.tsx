import { useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import { useSecondsLeft } from "../../api/clock";
import { isIn, isOpen, ofRun, refreshRun } from "../../api/runs";
import type { Run } from "../../api/types";
import { countdown } from "../../lib/time";
import { Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { RehearseAgain } from "../run/RehearseAgain";
import { StandingNotice } from "../standing/StandingNotice";

/** Returns how the source differs from the report's. Accepting compares them again, whatever this says. */
export function useChanges(run: Run): string[] {
  const undecided = isOpen(run) || (!run.decision && isIn(run, "expired", "stale"));
  const { data } = useQuery({
    queryKey: ["changes", run.id],
    queryFn: async () => {
      const { changes } = await call(api.GET("/api/runs/{run}/changes", ofRun(run.id)));
      // This call marks a request for approval as stale on the server, or clears the mark.
      if (changes.length > 0 !== isIn(run, "stale")) await refreshRun(run.id);
      return changes;
    },
    // A report that is seconds old needs no second visit to its shops.
    enabled: undecided && Date.parse(run.now) - Date.parse(run.created) > 5000,
    staleTime: 15_000,
  });
  return (undecided && data) || [];
}

/** Records what a refused accept found to have changed. */
export const noteChanges = (run: string, changes: string[]) => cache.setQueryData(["changes", run], changes);

interface Props {
  run: Run;
  changes: string[];
}

/** Says where a report stands, and what has changed in its offers. */
export function ReportStanding({ run, changes }: Props) {
  if (isOpen(run) && changes.length > 0) {
    return (
      <Notice tone="warn" title="The offers have changed since this report.">
        <Sentences of={changes} />
        <p>It can no longer be accepted. A new rehearsal uses today's prices and stock.</p>
        <RehearseAgain run={run.id} />
      </Notice>
    );
  }
  return (
    <StandingNotice run={run} here="report">
      <Sentences of={changes.length > 0 ? changes : (run.ask?.changes ?? [])} />
    </StandingNotice>
  );
}

function Countdown({ until }: { until: string }) {
  const left = useSecondsLeft(until);
  return <p role="timer">{left > 0 ? `${countdown(left)} left to accept` : "The time to accept is up"}</p>;
}

export function ToDecision({ run }: { run: Run }) {
  const { expires_at, state } = run.standing;
  return (
    <>
      <a className="button" href="#decision">
        Go to the decision
      </a>
      {expires_at && state !== "withdrawn" && <Countdown until={expires_at} />}
    </>
  );
}
