import { offers } from "../api/runs";
import type { Run } from "../api/types";
import { useMe } from "../auth/me";
import { Runs, type StepControl } from "../history/runs";
import { list } from "../lib/words";
import { Badge, lookOf } from "../ui/Badge";
import { Empty, Screen } from "../ui/Screen";
import { emptySeats, signedBy, useApprovals } from "./approvals";

/** Says whose turn it is to sign the plan that was asked for. */
function Turn({ run }: { run: Run }) {
  const me = useMe().data?.id;
  const mine = offers(run, "accept");
  const seats = useApprovals(run.id, !mine).data?.plans.find(({ plan }) => plan === run.standing.plan);
  if (mine) return <Badge tone="warn" icon="pen" word="You can sign" />;
  if (!seats || seats.seats.length === 0) return <Badge {...lookOf(run)} />;
  if (signedBy(seats, me)) return <Badge tone="good" icon="check" word="You approved" />;
  return <Badge tone="plain" icon="clock" word={`Needs ${list(emptySeats(seats), 2)}`} />;
}

export function InboxScreen({ stepControl }: { stepControl: StepControl }) {
  const empty = (
    <Empty title="Nothing awaits approval">
      A plan appears here when somebody asks for approval, or fills one of its seats.
    </Empty>
  );
  return (
    <Screen title="Inbox" lead="Plans that await approval, newest first.">
      <div className="stack">
        <Runs
          filter={{ state: ["awaiting"] }}
          what="the inbox"
          label="Awaiting approval"
          empty={empty}
          stepControl={stepControl}
          badge={(run) => <Turn run={run} />}
        />
      </div>
    </Screen>
  );
}
