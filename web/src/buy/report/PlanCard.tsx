import { money } from "../../lib/money";
import { count, list } from "../../lib/words";
import { Badge } from "../../ui/Badge";
import { Figure } from "../../ui/Figure";
import { Sentences } from "../../ui/Sentences";
import { Checklist, Fallbacks, LazyDetails } from "../decision/Checklist";
import { Unverified } from "../model/ModelsPart";
import { type PlanProps, planName, sayArrival, survival } from "./plans";
import { LeftOut } from "./WhatToBuy";

interface Props extends PlanProps {
  chosen: boolean;
  onChoose: () => void;
}

function Standing({ report, plan }: PlanProps) {
  if (plan.id === report.recommended) return <Badge tone="good" icon="check" word="Recommended" />;
  if (plan.id === report.most_robust?.plan) return <Badge tone="plain" icon="check" word="Most robust" />;
  if (plan.qualifies) return <Badge tone="plain" icon="check" word="Qualifies" />;
  if (plan.required.unverified > 0) return <Badge tone="plain" icon="question" word="Unverified" />;
  return <Badge tone="bad" icon="cross" word="Does not qualify" />;
}

export function PlanCard({ report, plan, chosen, onChoose }: Props) {
  const name = planName(plan, report);
  const isProposed = plan.by === "model" || plan.by === "assistant";
  const fallbacks = plan.fallbacks.length ? count(plan.fallbacks.length, "fallback") : "no fallback";
  return (
    <article className={chosen ? "plan card chosen" : "plan card"} aria-label={name}>
      <div className="stack tight">
        <label className="tick">
          <input type="radio" name="plan" checked={chosen} onChange={onChoose} />
          <strong>{name}</strong>
        </label>
        <Standing report={report} plan={plan} />
        {isProposed && (
          <Badge tone="plain" icon="pen" word={`Proposed by ${plan.by === "model" ? "the model" : "an assistant"}`} />
        )}
        <p className="hint">{plan.titles.filter((title) => !title.startsWith("Proposed by")).join(" · ")}</p>
      </div>
      <div>
        <Figure className="price">{money(plan.quoted, report)}</Figure>
        {plan.left_out?.length ? <p className="hint">Without {list(plan.left_out)}</p> : null}
        <p className="hint">{sayArrival(plan)}</p>
        <p className="hint">{survival(plan)}</p>
      </div>
      <div className="small-print">
        <Sentences of={[...plan.drawbacks, plan.extras_says ?? [], plan.gap_says ?? []].flat()} first={3} />
        {isProposed && <Unverified by={plan.by} words={plan.unverified} />}
      </div>
      <LazyDetails className="what-it-buys" summary={`${count(plan.orders.length, "order")}, ${fallbacks}`}>
        <div className="stack">
          <Checklist of={{ run: report.run, plan: plan.id }} />
          <LeftOut plan={plan} />
          <Fallbacks run={report.run} plan={plan} />
        </div>
      </LazyDetails>
    </article>
  );
}
