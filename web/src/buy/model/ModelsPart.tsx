import type { Report } from "../../api/types";
import { number } from "../../lib/words";
import { Facts } from "../../ui/Facts";
import { Section } from "../../ui/Screen";
import { planName, planOf } from "../report/plans";
import { dollars } from "./model";
import { Unverified } from "./Unverified";

/** What came of asking a model for a plan, and what that cost. */
export function ModelsPart({ report }: { report: Report }) {
  const { model } = report;
  if (!model) return null;
  const plan = planOf(report, model.plan);
  return (
    <Section card title="The model's part" hint="Nothing that a model says becomes a number in this report.">
      <p>
        {plan ? `It proposed “${planName(plan, report)}”, which was rehearsed like every other plan.` : model.failure}
      </p>
      <Unverified by="model" words={model.unverified} />
      <Facts
        of={[
          ["Model", model.name ?? "None answered"],
          ["Calls", number(model.calls)],
          ["Tokens", `${number(model.tokens.input)} in, ${number(model.tokens.output)} out`],
          ["Cost", dollars(model.cost)],
        ]}
      />
      {model.charged !== model.cost && (
        <p className="hint">Some usage was not reported, so {dollars(model.charged)} was charged to the allowance.</p>
      )}
    </Section>
  );
}
