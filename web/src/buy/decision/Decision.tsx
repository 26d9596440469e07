import "./decision.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, call } from "../../api/client";
import { isIn, isOpen, mayRepeat, offers, ofRun, refreshRun } from "../../api/runs";
import type { Api, Plan, Report, Run } from "../../api/types";
import { ApproverLink, Withdraw } from "../../approval/Asked";
import { useApprovals } from "../../approval/approvals";
import { Seats } from "../../approval/Seats";
import { useIsTeam, useMay } from "../../auth/me";
import { money } from "../../lib/money";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { Button } from "../../ui/Button";
import { Form, Input, Select } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { Section } from "../../ui/Screen";
import { type PlanProps, planName, planOf, ranked } from "../report/plans";
import { ChangeRequest, RehearseAgain } from "../run/RehearseAgain";
import { Warnings } from "../standing/StandingNotice";
import { Accept } from "./Accept";
import { Ask } from "./Ask";
import { ReportStanding } from "./ReportStanding";

function Decline({ run }: { run: string }) {
  const [reason, setReason] = useState("");
  const decline = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/decline", { ...ofRun(run), body: { reason } })),
    onSettled: () => refreshRun(run),
  });
  return (
    <details>
      <summary>Decline instead</summary>
      <Form className="stack tight" onSubmit={decline.mutate}>
        <Input
          label="Reason"
          hint="Optional. It is kept with the run. Declining is final."
          value={reason}
          onChange={setReason}
        />
        <Button type="submit" className="more" busy={decline.isPending}>
          Decline every plan
        </Button>
        <Failure error={decline.error} />
      </Form>
    </details>
  );
}

interface Props {
  run: Run;
  report: Report;
  plan?: Plan;
  onChoose: (plan: string) => void;
  changes: string[];
}

function Signing({ run, report, plan }: PlanProps & { run: Run }) {
  const team = useIsTeam();
  return (
    <Loaded query={useApprovals(run.id)} what="the seats">
      {(approvals) => {
        const seats = approvals.plans.find((one) => one.plan === plan.id);
        return (
          <>
            <Seats approvals={approvals} plan={plan.id} />
            <Warnings run={run} />
            {isIn(run, "withdrawn") ? <p>{run.standing.says}</p> : <Accept report={report} plan={plan} seats={seats} />}
            {team && isIn(run, "awaiting") && <ApproverLink run={run.id} plan={plan.id} />}
            {offers(run, "withdraw") && <Withdraw run={run.id} />}
            {(team || isIn(run, "withdrawn")) && plan.qualifies && offers(run, "ask") && (
              <Ask run={run.id} plan={plan} name={planName(plan, report)} primary={!seats?.may_sign} />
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

function Undecided({ run, report, plan: chosen, onChoose, changes }: Props) {
  if (changes.length > 0 || isIn(run, "expired", "stale", "replaced"))
    return <ReportStanding run={run} changes={changes} />;
  // A request for approval is of one plan, whichever is being looked at above.
  const asked = isIn(run, "awaiting") ? planOf(report, run.ask?.plan) : undefined;
  const plan = asked ?? chosen;
  if (!isOpen(run) || !plan) {
    return (
      <>
        <p>
          {report.complete
            ? "No plan qualifies, so there is nothing to accept."
            : "Some of what we tried could not be verified, so no plan can be accepted."}
        </p>
        {offers(run, "again") && <RehearseAgain run={run.id} />}
      </>
    );
  }
  const choices = ranked(report).filter((other) => other.qualifies || other === plan);
  const options = choices.map((p) => [p.id, `${planName(p, report)}: ${money(p.quoted, report)}`] as const);
  return (
    <>
      {asked && (
        <p>
          Approval is asked for <strong>“{planName(asked, report)}”</strong>, at {money(asked.quoted, report)}.
          {choices.length > 1 && " No other plan can be approved unless this request is withdrawn."}
        </p>
      )}
      {!asked && choices.length > 1 && <Select label="Plan" value={plan.id} onChange={onChoose} options={options} />}
      <Signing key={plan.id} run={run} report={report} plan={plan} />
      <div className="row">
        <ChangeRequest run={run.id} />
      </div>
    </>
  );
}

function Decided({ run, report, decision }: { run: Run; report: Report; decision: Api["Decision"] }) {
  const who = `by ${decision.name ?? decision.by}, ${localTime(decision.at)}.`;
  const plan = planOf(report, decision.subject);
  if (!plan) return <p>Declined {who}</p>;
  return (
    <>
      <p>
        “{planName(plan, report)}” was accepted {who} <Link href={routes.brief(run.id)}>Open the brief</Link>
      </p>
      <Signed run={run.id} plan={plan.id} />
      {mayRepeat(run) && <RehearseAgain run={run.id} minor />}
    </>
  );
}

/** The decision on a report, with only the actions that are possible now. */
export function Decision(props: Props) {
  const { run } = props;
  const approves = useMay("approve");
  return (
    <Section card id="decision" title="Your decision">
      {run.decision ? (
        <Decided run={run} report={props.report} decision={run.decision} />
      ) : (
        <>
          <Undecided {...props} />
          {approves && !isIn(run, "replaced") && <Decline run={run.id} />}
        </>
      )}
    </Section>
  );
}
