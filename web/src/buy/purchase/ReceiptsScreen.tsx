import { useEffect } from "react";
import { isIn, refreshRuns, titleOf, useRun } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { list } from "../../lib/words";
import { Badge, lookOf } from "../../ui/Badge";
import { Loaded, Waiting } from "../../ui/Loaded";
import { Screen } from "../../ui/Screen";
import { BundleButton } from "../decision/Downloads";
import { Family, StandingNotice, Warnings } from "../standing/StandingNotice";
import { useReceipts } from "./apply";
import { Receipts } from "./Receipts";

function Purchase({ run, all }: { run: Run; all: Api["Receipts"] }) {
  if (all.state !== "finished") {
    return (
      <StandingNotice run={run} here="receipts">
        {isIn(run, "interrupted") ? (
          <p>Do not buy by hand meanwhile.</p>
        ) : (
          <Waiting>It carries on if you leave.</Waiting>
        )}
      </StandingNotice>
    );
  }
  const without = [...(all.left_out ?? []), ...(all.lost_items ?? [])];
  return (
    <>
      <StandingNotice run={run} here="receipts">
        {without.length > 0 && <p>Optional, and not bought by this run: {list(without, 12)}.</p>}
      </StandingNotice>
      <Warnings run={run} />
      <Family run={run} />
      <Receipts of={all} family={run.standing.family} />
      <div className="row">
        <BundleButton run={run.id} />
        <span className="hint">The rehearsal, the approvals and the purchase, for anyone to check.</span>
      </div>
    </>
  );
}

function sayWho({ approvers, by_hand, applied_by, began_at }: Api["Receipts"]): string {
  const how = by_hand ? "Ordered by hand, and first recorded" : "Applied";
  return `Approved by ${list(approvers)}. ${how} by ${applied_by}, ${localTime(began_at)}.`;
}

export function ReceiptsScreen({ run: id }: { run: string }) {
  const about = useRun(id);
  const receipts = useReceipts(id);
  const state = receipts.data?.state;
  // The standing is fetched separately, and must not lag behind the receipts.
  useEffect(() => void (state && refreshRuns()), [state]);
  return (
    <Screen
      narrow
      title={about.data ? `Receipts: ${titleOf(about.data)}` : "Receipts"}
      lead={receipts.data && sayWho(receipts.data)}
      aside={about.data && <Badge {...lookOf(about.data)} />}
      back={{ href: routes.brief(id), label: "The brief" }}
    >
      <div className="stack">
        <Loaded query={receipts} what="the receipts">
          {(all) => (
            <Loaded query={about} what="the rehearsal">
              {(run) => <Purchase run={run} all={all} />}
            </Loaded>
          )}
        </Loaded>
      </div>
    </Screen>
  );
}
