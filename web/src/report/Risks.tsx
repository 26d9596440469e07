import { Link } from "wouter";
import type { Plan, Report } from "../api/types";
import { routes } from "../lib/routes";
import { count } from "../lib/words";
import { Section } from "../ui/Screen";
import { useFirst } from "../ui/Sentences";
import { failuresOf } from "./plans";

/** Says which mishaps defeat a plan and what happens then, and which it has a fallback for. */
export function Risks({ report, plan }: { report: Report; plan: Plan }) {
  const [failures, moreFailures] = useFirst(failuresOf(plan), 3);
  const [fallbacks, moreFallbacks] = useFirst([...plan.fallbacks.entries()], 3);
  return (
    <Section card title="What could go wrong" hint="We played this plan out with shops that let it down.">
      {failures.length === 0 ? (
        <p>Nothing that we tried stopped it. What we did not try is under “Not tested”.</p>
      ) : (
        <div className="stack tight">
          <h3>These would stop it</h3>
          <ul className="sentences">
            {failures.map(({ condition, what, why, alike }) => (
              <li key={condition}>
                <Link href={routes.cell(report.run, plan.id, condition)}>{what}</Link>
                {alike > 0 && `, or ${count(alike, "mishap")} like it`}. {why}
              </li>
            ))}
          </ul>
          {moreFailures}
        </div>
      )}
      {fallbacks.length > 0 && (
        <div className="stack tight">
          <h3>It has {count(plan.fallbacks.length, "fallback")}</h3>
          <ul className="sentences">
            {fallbacks.map(([i, says]) => (
              <li key={i}>{says}</li>
            ))}
          </ul>
          {moreFallbacks}
        </div>
      )}
    </Section>
  );
}
