import "./progress.css";
import { useMutation } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { Refusal } from "../../api/refusal";
import { ofRun, refreshRun, titleOf, useReport } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { useMay, useMe } from "../../auth/me";
import { number } from "../../lib/words";
import { Badge, lookOf } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { Screen } from "../../ui/Screen";
import { ReportView } from "../report/ReportView";
import { Family, StandingNotice } from "../standing/StandingNotice";
import { ChangeRequest, RehearseAgain, Remedies } from "./RehearseAgain";

const stages = [
  ["planning", "Finding ways to buy"],
  ["simulating", "Playing each one out, and verifying it"],
  ["reporting", "Writing the report"],
] as const;

function Progress({ run }: { run: Run }) {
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

/** Says why a run failed, and what to try. A run that is too large would only fail again, so it is not offered as it is. */
function Failed({ run, why }: { run: string; why: Api["Error"] }) {
  const isTooLarge = why.code === "limit_exceeded";
  return (
    <>
      <Failure error={new Refusal(why)} />
      {why.fixes && (
        <section className="stack tight">
          <h2>{isTooLarge ? "What would make it fit" : "What would make it smaller"}</h2>
          <Remedies run={run} of={why.fixes} />
          <p className="hint">Choosing a change rehearses the request with it. Nothing will be ordered.</p>
        </section>
      )}
      {isTooLarge ? <ChangeRequest run={run} /> : <RehearseAgain run={run} minor={why.fixes !== undefined} />}
    </>
  );
}

function Finished({ run }: { run: Run }) {
  const report = useReport(run.id);
  if (report.data) return <ReportView run={run} report={report.data} title={titleOf(run)} />;
  return (
    <Screen title={titleOf(run)} narrow>
      <Loaded query={report} what="the report">
        {() => null}
      </Loaded>
      {report.error && (run.decision ? <StandingNotice run={run} here="report" /> : <RehearseAgain run={run.id} />)}
    </Screen>
  );
}

function Unfinished({ run }: { run: Run }) {
  return (
    <Screen title={titleOf(run)} aside={<Badge {...lookOf(run)} />} narrow>
      {run.failure ? (
        <div className="stack">
          {run.status === "cancelled" ? (
            <StandingNotice run={run} here="report" />
          ) : (
            <Failed run={run.id} why={run.failure} />
          )}
        </div>
      ) : (
        <Progress run={run} />
      )}
      <Family run={run} />
    </Screen>
  );
}

export const PurchaseScreen = ({ run }: { run: Run }) =>
  run.result ? <Finished run={run} /> : <Unfinished run={run} />;
