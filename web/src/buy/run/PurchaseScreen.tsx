import { titleOf, useReport } from "../../api/runs";
import type { Run } from "../../api/types";
import { Badge, lookOf } from "../../ui/Badge";
import { Loaded } from "../../ui/Loaded";
import { Screen } from "../../ui/Screen";
import { ReportView } from "../report/ReportView";
import { Family, StandingNotice } from "../standing/StandingNotice";
import { Failed } from "./Failed";
import { Progress } from "./Progress";
import { RehearseAgain } from "./RehearseAgain";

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

/** Shows a purchase's report, or else its progress or its failure. */
export const PurchaseScreen = ({ run }: { run: Run }) =>
  run.result ? <Finished run={run} /> : <Unfinished run={run} />;
