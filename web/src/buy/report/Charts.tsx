import type { ReactNode } from "react";
import type { Plan, Report } from "../../api/types";
import { money } from "../../lib/money";
import { span, wallTime } from "../../lib/time";
import { Section } from "../../ui/Screen";
import { planName, sayCost } from "./plans";

interface Props {
  report: Report;
  plans: Plan[];
}

/** Returns a function from a value to its place along a track that ends a little past the greatest. */
function scale(from: number, values: number[]) {
  const length = Math.max(1, ...values.map((value) => value - from)) * 1.04;
  return (value: number) => `${(100 * (value - from)) / length}%`;
}

/** One row of a chart. Its text says all that its track draws, for screen readers. */
function Lane({ name, says, limit, children }: { name: string; says: ReactNode; limit: string; children: ReactNode }) {
  return (
    <li>
      <div className="row spread">
        <strong>{name}</strong>
        <span className="hint">{says}</span>
      </div>
      <div className="track" aria-hidden="true">
        {children}
        <span className="limit" style={{ left: limit }} />
      </div>
    </li>
  );
}

export function Timeline({ report, plans }: Props) {
  const deadline = Date.parse(report.request.deadline);
  const arrivals = (plan: Plan) => plan.orders.map((order) => Date.parse(order.arrives));
  const place = scale(Date.parse(report.request.order_at), [deadline, ...plans.flatMap(arrivals)]);
  const tone = (time: number) => (time > deadline ? "bad" : "good");
  return (
    <Section
      card
      title="When it arrives"
      hint={`A dot is a parcel. The line is the deadline, ${wallTime(report.request.deadline)}.`}
    >
      <ul className="lanes">
        {plans.map((plan) => {
          const last = Math.max(...arrivals(plan));
          const gap = span(Math.abs(deadline - last) / 1000);
          const says = last > deadline ? <span className="error">{gap} late</span> : `${gap} to spare`;
          return (
            <Lane
              key={plan.id}
              name={planName(plan, report)}
              says={plan.arrival ? says : <>{says}, if it could be bought</>}
              limit={place(deadline)}
            >
              <span className={`bar thin ${tone(last)}`} style={{ width: place(last) }} />
              {plan.orders.map(({ id, supplier, arrives }) => (
                <span
                  key={id}
                  className={`dot ${tone(Date.parse(arrives))}`}
                  style={{ left: place(Date.parse(arrives)) }}
                  title={`${supplier}: ${wallTime(arrives)}`}
                />
              ))}
            </Lane>
          );
        })}
      </ul>
    </Section>
  );
}

export function Spend({ report, plans }: Props) {
  const { budget } = report.request;
  const place = scale(0, [budget, ...plans.flatMap((plan) => [plan.quoted, plan.worst_spend])]);
  return (
    <Section
      card
      title="What it costs"
      hint={`Stripes are the worst case. The line is the budget, ${money(budget, report)}.`}
    >
      <ul className="lanes">
        {plans.map((plan) => (
          <Lane key={plan.id} name={planName(plan, report)} says={sayCost(plan, budget, report)} limit={place(budget)}>
            <span className="bar striped" style={{ width: place(plan.worst_spend) }} />
            <span className={plan.quoted > budget ? "bar bad" : "bar"} style={{ width: place(plan.quoted) }} />
          </Lane>
        ))}
      </ul>
    </Section>
  );
}
