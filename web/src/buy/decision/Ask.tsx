import { useState } from "react";
import { problemsOf } from "../../api/refusal";
import { useRehearse } from "../../api/runs";
import type { Plan } from "../../api/types";
import { routes } from "../../lib/routes";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Field";
import { Failure, Notice } from "../../ui/Notice";
import { followRun } from "../request/draft";
import { AsksAgain } from "../run/RehearseAgain";

const windows = [
  ["1", "1 hour"],
  ["4", "4 hours"],
  ["24", "24 hours"],
  ["48", "2 days"],
  ["72", "3 days"],
] as const;

interface Props {
  run: string;
  plan: Plan;
  /** What the page calls the plan. */
  name: string;
  primary: boolean;
}

/** Asks for approval of one plan. It is rehearsed again, so that what approvers sign still holds when they sign it. */
export function Ask({ run, plan, name, primary }: Props) {
  const [hours, setHours] = useState("24");
  // The plan may have another id in the new run, whose report opens at the one that was asked for.
  const ask = useRehearse(followRun(run), (next) => routes.decision(next, ""));
  const tooLong = problemsOf(ask.error).find(({ field }) => field === "within");
  return (
    <div className="stack tight">
      <div className="row bottom">
        <Select label="Give approvers" options={[...windows]} value={hours} onChange={setHours} />
        <Button
          look={primary ? "primary" : undefined}
          busy={ask.isPending}
          onClick={() => ask.mutate({ again: run, plan: plan.id, within: Number(hours) * 3600 })}
        >
          Ask for approval
        </Button>
      </div>
      <p className="hint">
        The request is for “{name}” only. It is rehearsed again as if ordered when that time is up, so its price may
        change. You get a link to pass on.
      </p>
      <AsksAgain run={run} />
      {tooLong ? (
        <Notice tone="bad" title={tooLong.message}>
          <p>{tooLong.remedy}</p>
        </Notice>
      ) : (
        <Failure error={ask.error} />
      )}
    </div>
  );
}
