import "./report.css";
import { isIn, isOpen, leadsElsewhere } from "../../api/runs";
import type { Report, Run } from "../../api/types";
import { useAnchor, useParam } from "../../lib/location";
import { number } from "../../lib/words";
import { Badge, lookOf } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Screen, Section } from "../../ui/Screen";
import { Sentences } from "../../ui/Sentences";
import { sayRequest } from "../../ui/summary";
import { Decision } from "../decision/Decision";
import { ReportStanding, ToDecision, useChanges } from "../decision/ReportStanding";
import { ModelsPart } from "../model/ModelsPart";
import { AddressWarning } from "../purchase/CompleteAddress";
import { WhatMoved } from "../run/WhatMoved";
import { Family, Warnings } from "../standing/StandingNotice";
import { Answer, OtherAnswer } from "./Answer";
import { Spend, Timeline } from "./Charts";
import { Evidence } from "./Evidence";
import { Matrix } from "./Matrix";
import { PlanCard } from "./PlanCard";
import { firstShown, pageSize, ranked, tradeOffs } from "./plans";
import { BreakingPoints, Risks } from "./Risks";
import { WhatToBuy } from "./WhatToBuy";

const outdated = { word: "Offers changed", tone: "warn", icon: "alert" } as const;

export function ReportView({ run, report, title }: { run: Run; report: Report; title: string }) {
  const all = ranked(report);
  const [chosenId, setChosenId] = useParam("plan");
  const chosen = all.find(({ id }) => id === (chosenId || run.standing.plan)) ?? all[0];
  const [page, setPage] = useParam("page");
  const from = firstShown(all.length, page, chosen ? all.indexOf(chosen) : 0);
  const setFrom = (first: number) => setPage(String(first / pageSize + 1));
  const choose = (plan: string) => {
    setChosenId(plan);
    setPage("");
  };
  const plans = all.slice(from, from + pageSize);
  // The top of the report describes one plan, and does not move while others are looked at below.
  const leading = all.find(({ id }) => id === run.standing.plan);
  const prefersMore = report.request.items.some(({ optional }) => optional);
  const changes = useChanges(run);
  const action = isOpen(run) && changes.length === 0 && <ToDecision run={run} />;
  // The answer already explains these states, except for a rest with no plan, which has other next steps.
  const stuck = isIn(run, "no_plan") && run.standing.rest_of !== undefined;
  const answered = isIn(run, "open", "no_plan", "incomplete") && changes.length === 0 && !leadsElsewhere(run) && !stuck;
  useAnchor();
  return (
    <Screen
      title={title}
      lead={sayRequest(report.request, report)}
      aside={<Badge {...(isOpen(run) && changes.length > 0 ? outdated : lookOf(run))} />}
    >
      <div className="stack">
        {!answered && <ReportStanding run={run} changes={changes} />}
        <Family run={run} />
        {action && <AddressWarning run={run} />}
        {leading && leading.id !== report.recommended ? (
          <OtherAnswer run={run} report={report} plan={leading} action={action} />
        ) : (
          <Answer report={report} action={action} warnings={<Warnings run={run} />} />
        )}
      </div>
      {leading && (
        <div className="columns">
          <WhatToBuy report={report} plan={leading} />
          <Risks report={report} plan={leading} />
        </div>
      )}
      <WhatMoved run={run} />
      {chosen && (
        <>
          <Section
            title="Ways to buy"
            hint={`A plan qualifies if it comes in time and within budget, even in the mishaps that it must survive. Of those, we recommend ${prefersMore ? "the one with the most optional items, preferring those listed first, and then " : ""}the cheapest.`}
          >
            <div className="stack tight">
              {plans.map((plan) => (
                <PlanCard
                  key={plan.id}
                  report={report}
                  plan={plan}
                  chosen={plan === chosen}
                  onChoose={() => choose(plan.id)}
                />
              ))}
            </div>
            {all.length > pageSize && (
              <div className="row">
                <Button icon="back" disabled={from === 0} onClick={() => setFrom(from - pageSize)}>
                  Previous
                </Button>
                <Button icon="next" disabled={from + pageSize >= all.length} onClick={() => setFrom(from + pageSize)}>
                  More plans
                </Button>
                <span className="hint" role="status">
                  Plans {from + 1} to {from + plans.length} of {number(all.length)}, here and below.
                </span>
              </div>
            )}
            {report.trade_offs.length > 2 && (
              <details>
                <summary>Every trade-off</summary>
                <Sentences of={tradeOffs(report)} />
              </details>
            )}
          </Section>
          <div className="columns">
            <Timeline report={report} plans={plans} />
            <Spend report={report} plans={plans} />
          </div>
          <Section
            id="matrix"
            title="When things go wrong"
            hint={`Each square was played out${report.complete ? " and verified" : ", but not all could be verified"}. Open one to read what happened.`}
          >
            <Matrix report={report} plans={plans} />
          </Section>
        </>
      )}
      <div className="columns">
        {chosen && <BreakingPoints report={report} plan={chosen} />}
        <Section card title="Not tested" hint="What this report cannot tell you.">
          <Sentences of={report.not_tested} />
        </Section>
      </div>
      <ModelsPart report={report} />
      <Decision run={run} report={report} plan={chosen} onChoose={choose} changes={changes} />
      <Evidence run={run} report={report} />
    </Screen>
  );
}
