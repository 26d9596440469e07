import "./decision.css";
import { isOpen } from "../api/runs";
import type { Plan, Report, Run } from "../api/types";
import { Ask, PassOn } from "../approval/Ask";
import { useApprovals } from "../approval/approvals";
import { Seats } from "../approval/Seats";
import { useIsTeam, useMay } from "../auth/me";
import { money } from "../lib/money";
import { planName, ranked } from "../report/plans";
import { ChangeRequest, RehearseAgain } from "../run/RehearseAgain";
import { Select } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";
import { Accept } from "./Accept";
import { Decided } from "./Decided";
import { Decline } from "./Decline";
import { isWithdrawn, Withdrawn } from "./Standing";

interface Props {
  run: Run;
  report: Report;
  plan?: Plan;
  onChoose: (plan: string) => void;
  changes: string[];
}

function Signing({ run, report, plan }: { run: Run; report: Report; plan: Plan }) {
  const team = useIsTeam();
  const rehearses = useMay("rehearse");
  return (
    <Loaded query={useApprovals(run.id)} what="the seats">
      {(approvals) => {
        const seats = approvals.plans.find((one) => one.plan === plan.id);
        return (
          <>
            <Seats approvals={approvals} plan={plan.id} />
            <Accept report={report} plan={plan} seats={seats} />
            {team && seats && run.status === "awaiting" && <PassOn run={run.id} plan={plan.id} />}
            {team && seats && run.status === "open" && rehearses && (
              <Ask run={run.id} plan={plan.id} primary={!seats.may_sign} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Signed({ run, plan }: { run: string; plan: string }) {
  return (
    <Loaded query={useApprovals(run)} what="the seats">
      {(approvals) => <Seats approvals={approvals} plan={plan} />}
    </Loaded>
  );
}

function Undecided({ run, report, plan, onChoose, changes }: Props) {
  if (isWithdrawn({ run, changes })) return <Withdrawn run={run} changes={changes} />;
  if (!isOpen(run) || !plan) {
    return (
      <>
        <p>
          {report.complete
            ? "No plan qualifies, so there is nothing to accept."
            : "Some of what we tried could not be verified, so no plan can be accepted."}
        </p>
        <RehearseAgain run={run.id} />
      </>
    );
  }
  const choices = ranked(report).filter((other) => other.qualifies || other === plan);
  const options = choices.map((p) => [p.id, `${planName(p, report)}: ${money(p.quoted, report)}`] as const);
  return (
    <>
      {choices.length > 1 && <Select label="Plan" value={plan.id} onChange={onChoose} options={options} />}
      <Signing key={plan.id} run={run} report={report} plan={plan} />
      <div className="row">
        <ChangeRequest run={run.id} />
      </div>
    </>
  );
}

/** Offers only what can be done now. */
export function Decision(props: Props) {
  const { run } = props;
  const approves = useMay("approve");
  return (
    <Section card id="decision" title="Your decision">
      {run.decision ? (
        <>
          <Decided run={run} report={props.report} />
          {run.decision.subject && <Signed run={run.id} plan={run.decision.subject} />}
          <RehearseAgain run={run.id} minor={run.status === "accepted" || run.status === "applied"} />
        </>
      ) : (
        <>
          <Undecided {...props} />
          {approves && <Decline run={run.id} />}
        </>
      )}
    </Section>
  );
}
