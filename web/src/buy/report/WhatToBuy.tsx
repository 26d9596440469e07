import type { Api, Plan, Report } from "../../api/types";
import { money } from "../../lib/money";
import { wallTime } from "../../lib/time";
import { number, sayQuantity } from "../../lib/words";
import { Section } from "../../ui/Screen";
import { Sentences, useFirst } from "../../ui/Sentences";
import { WebLink } from "../../ui/WebLink";
import { Charge, Choices, otherName, TotalFrom } from "../decision/OrderParts";
import { type PlanProps, planName } from "./plans";

function Order({ report, order }: { report: Report; order: Api["OrderReport"] }) {
  const [lines, more] = useFirst(order.lines, 4);
  const rest = order.lines.slice(lines.length).reduce((sum, { amount }) => sum + amount, 0);
  const amount = (minor: number) => <span className="amount">{money(minor, report)}</span>;
  return (
    <li className="stack tight">
      <div>
        <h3>From {order.supplier}</h3>
        <p className="hint">Arrives {wallTime(order.arrives)}</p>
        <Choices of={order} />
      </div>
      <ul className="bill compact">
        {lines.map((line) => (
          <li key={JSON.stringify([line.item, line.offer])}>
            <span>
              {sayQuantity(line)} × <WebLink href={line.url}>{line.title ?? line.item}</WebLink>
              {line.extra_units && <span className="hint"> ({number(line.extra_units)} extra)</span>}
            </span>
            {amount(line.amount)}
          </li>
        ))}
        {more && (
          <li>
            {more} {amount(rest)}
          </li>
        )}
        {order.discount && <Charge name="Discount">{money(-order.discount, report)}</Charge>}
        <Charge name="Shipping">{money(order.shipping, report)}</Charge>
        {order.tax_included && <Charge name="Tax">{money(order.tax, report)}</Charge>}
        {order.other_charges && (
          <Charge name={otherName(order.other_charges)}>{money(order.other_charges, report)}</Charge>
        )}
        <li>
          <strong>Total{!order.tax_included && ", before any tax"}</strong>
          <strong>{amount(order.total)}</strong>
        </li>
      </ul>
      <TotalFrom of={order} />
    </li>
  );
}

/** A plan's orders at a glance, in the budget's currency, and the optional items that it leaves out. */
export function WhatToBuy({ report, plan }: PlanProps) {
  const [orders, more] = useFirst(plan.orders, 3);
  return (
    <Section card title="What to buy where" hint={`The plan “${planName(plan, report)}”.`}>
      <ol className="stack">
        {orders.map((order) => (
          <Order key={order.id} report={report} order={order} />
        ))}
      </ol>
      {more}
      <LeftOut plan={plan} />
    </Section>
  );
}

export function LeftOut({ plan: { left_out_says } }: { plan: Plan }) {
  if (!left_out_says) return null;
  return (
    <div className="stack tight">
      <h3>Left out</h3>
      <Sentences of={left_out_says} />
    </div>
  );
}
