import "./answer.css";
import type { ReactNode } from "react";
import type { Report, Run } from "../../api/types";
import { money } from "../../lib/money";
import { wallTime } from "../../lib/time";
import { unique } from "../../lib/words";
import { Figure } from "../../ui/Figure";
import { ChangeRequest, RehearseAgain, Remedies } from "../run/RehearseAgain";
import { Warnings } from "../standing/StandingNotice";
import { type PlanProps, planName, planOf, sayArrival, tradeOffs } from "./plans";

interface TicketProps {
  eyebrow: string;
  headline: string;
  children: ReactNode;
  /** The content of the ticket's narrow end: the price and the action. */
  stub?: ReactNode;
  /** "void" has nothing to buy, and "spent" can no longer be bought. */
  look?: "void" | "spent";
}

export function Ticket({ eyebrow, headline, children, stub, look }: TicketProps) {
  return (
    <section className={`ticket ${look ?? ""}`} aria-label="The answer">
      <div className="stack tight">
        <p className="eyebrow">{eyebrow}</p>
        <h2 className={headline.length > 36 ? "long" : undefined}>{headline}</h2>
        {children}
      </div>
      {stub && <div className="stub">{stub}</div>}
    </section>
  );
}

const allowExtraUnits = { id: "extra-units", says: "Allow extra units and rehearse again" };

/** The report's recommendation and its trade-offs. Without an action, it is shown as past. */
export function Answer({ report, action, warnings }: { report: Report; action: ReactNode; warnings: ReactNode }) {
  const plan = planOf(report, report.recommended);
  if (!plan) {
    return (
      <Ticket
        look="void"
        eyebrow="Do not buy yet"
        headline={report.complete ? "Nothing qualifies" : "The evidence is incomplete"}
      >
        <Says text={report.answer} />
        <Remarks of={[...report.advice, ...report.warnings.filter(isOfUnusedShipping).slice(0, 3).map(inPageWords)]} />
        {report.remedies && (
          <>
            <h3>What would work</h3>
            <Remedies run={report.run} of={report.remedies} />
            <p>Choosing a change rehearses the request with it. Nothing will be ordered.</p>
          </>
        )}
        {report.complete ? <ChangeRequest run={report.run} /> : <RehearseAgain run={report.run} />}
      </Ticket>
    );
  }
  const headline = `Buy from ${plan.name}`;
  const stub = (
    <>
      <Figure>{money(plan.spend, report)}</Figure>
      {plan.arrival && <p>Arrives {wallTime(plan.arrival)}</p>}
      {action}
    </>
  );
  return (
    <Ticket
      look={action ? undefined : "spent"}
      eyebrow={action ? "Recommended" : "Was recommended"}
      headline={headline}
      stub={stub}
    >
      <Says text={report.answer.replace(`${headline}: `, "")} />
      {warnings}
      {action && plan.extras?.bought === false && <Remedies run={report.run} of={[allowExtraUnits]} />}
      <Remarks of={[plan.gap_says ?? [], tradeOffs(report).slice(0, 2)].flat()} />
    </Ticket>
  );
}

/** Shipping that no plan could use may be the very reason that nothing qualifies. */
const isOfUnusedShipping = (warning: string) => warning.includes("so no plan uses");
const inPageWords = (warning: string) =>
  warning.replace(/Give the destination's country.*/, "Change the request, and choose the country under Deliver to.");

/** Gives an answer's first sentence large, and each further one on a line of its own. "St." ends no sentence. */
function Says({ text }: { text: string }) {
  const [lead, ...rest] = text.split(/(?<=\. )(?<!\b\p{Lu}\p{Ll}{1,2}\. )(?=\p{Lu})/u);
  return (
    <p className="says">
      {lead}
      {unique(rest).map((sentence) => (
        <span key={sentence}>{sentence}</span>
      ))}
    </p>
  );
}

function Remarks({ of }: { of: string[] }) {
  if (of.length === 0) return null;
  return (
    <ul className="remarks">
      {of.map((remark) => (
        <li key={remark}>{remark}</li>
      ))}
    </ul>
  );
}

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
