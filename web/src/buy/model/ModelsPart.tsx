import "./model.css";
import type { Report } from "../../api/types";
import { number } from "../../lib/words";
import { Facts } from "../../ui/Facts";
import { Section } from "../../ui/Screen";
import { planName, planOf } from "../report/plans";
import { dollars } from "./model";

/** Sets a model's or an assistant's prose apart from what was measured. */
export function Unverified({ by, words }: { by: string; words?: string }) {
  if (!words) return null;
  return (
    <figure className="unverified-words">
      <figcaption className="hint">The {by}'s own words, unverified</figcaption>
      <blockquote>{words}</blockquote>
    </figure>
  );
}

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
