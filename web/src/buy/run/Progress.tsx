import { useMay, useMe } from "../../auth/me";
import "./progress.css";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { ofRun, refreshRun } from "../../api/runs";
import type { Run } from "../../api/types";
import { number } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Icon } from "../../ui/Icon";

const stages = [
  ["planning", "Finding ways to buy"],
  ["simulating", "Playing each one out, and verifying it"],
  ["reporting", "Writing the report"],
] as const;

export function Progress({ run }: { run: Run }) {
  const { stage, cells, verified } = run.progress ?? { stage: "planning", cells: 0, verified: 0 };
  const at = stages.findIndex(([name]) => name === stage);
  const mine = useMe().data?.id === run.by;
  const administers = useMay("administer");
  const cancel = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/cancel", ofRun(run.id))),
    onSuccess: () => refreshRun(run.id),
  });
  return (
    <div className="card stack">
      <ol className="stages">
        {stages.map(([name, label], i) => (
          <li key={name} aria-current={i === at ? "step" : undefined}>
            {i < at ? <Icon name="check" /> : <span className={i === at ? "spinner" : "ahead"} />}
            {label}
          </li>
        ))}
      </ol>
      <p className="unseen" role="status">
        {stages[at]?.[1]}
      </p>
      <progress aria-label="Tries verified" max={cells || 1} value={verified} />
      <div className="row spread">
        <p className="hint">
          {cells > 0 && `${number(verified)} of ${number(cells)} tries verified. `}It carries on if you leave.
        </p>
        {(mine || administers) && <Button action={cancel}>Cancel</Button>}
      </div>
      <Failure error={cancel.error} />
    </div>
  );
}
