import type { ReactNode } from "react";
import type { Run } from "../../api/types";
import { money } from "../../lib/money";
import { Figure } from "../../ui/Figure";
import { Ticket } from "../report/Answer";
import { type PlanProps, planName, planOf, sayArrival } from "../report/plans";
import { Warnings } from "../standing/StandingNotice";

interface Props extends PlanProps {
  run: Run;
  action: ReactNode;
}

/** Heads a report whose accepted or asked-for plan is not the recommended one. */
export function OtherAnswer({ run, report, plan, action }: Props) {
  const recommended = planOf(report, report.recommended);
  const stub = (
    <>
      <Figure>{money(plan.quoted, report)}</Figure>
      <p>{sayArrival(plan)}</p>
      {action}
    </>
  );
  return (
    <Ticket
      look={action ? undefined : "spent"}
      eyebrow={run.decision?.subject ? "The plan that was accepted" : "The plan that was asked for"}
      headline={`Buy from ${plan.name}`}
      stub={stub}
    >
      {recommended && (
        <p className="says">
          It was chosen over the recommended “{planName(recommended, report)}”, at {money(recommended.quoted, report)}.
        </p>
      )}
      <Warnings run={run} />
    </Ticket>
  );
}
