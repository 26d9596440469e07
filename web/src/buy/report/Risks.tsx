import { Link } from "wouter";
import { routes } from "../../lib/routes";
import { count } from "../../lib/words";
import { Section } from "../../ui/Screen";
import { useFirst } from "../../ui/Sentences";
import { failuresOf, type PlanProps } from "./plans";
import { usePlace } from "./usePlace";

/** Says which mishaps defeat a plan and what happens then, and which it has a fallback for. */
export function Risks({ report, plan }: PlanProps) {
  const place = usePlace("report");
  const [failures, moreFailures] = useFirst(failuresOf(plan), 3);
  const [fallbacks, moreFallbacks] = useFirst([...plan.fallbacks.entries()], 3);
  return (
    <Section card title="What could go wrong" hint="We played this plan out with shops that let it down.">
      {failures.length === 0 ? (
        <p>It survived every mishap that we tried. What we did not try is under “Not tested”.</p>
      ) : (
        <div className="stack tight">
          <h3>It fails if…</h3>
          <ul className="sentences">
            {failures.map(({ condition, what, why, alike }) => (
              <li key={condition}>
                <Link href={routes.cell(report.run, plan.id, condition, place)}>{what}</Link>
                {why.startsWith(what) ? why.slice(what.length) : `. ${why}`}
                {alike > 0 && ` It also fails in ${count(alike, "mishap")} like this.`}
              </li>
            ))}
          </ul>
          {moreFailures}
        </div>
      )}
      {fallbacks.length > 0 && (
        <div className="stack tight">
          <h3>It has {count(plan.fallbacks.length, "fallback")}</h3>
          <ol className="stack tight">
            {fallbacks.map(([i, says]) => (
              <li key={i}>
                {i + 1}. {says}
              </li>
            ))}
          </ol>
          {moreFallbacks}
        </div>
      )}
    </Section>
  );
}
