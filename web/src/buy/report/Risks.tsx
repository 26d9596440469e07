import { Link } from "wouter";
import { routes } from "../../lib/routes";
import { count } from "../../lib/words";
import { Section } from "../../ui/Screen";
import { useFirst } from "../../ui/Sentences";
import { failuresOf, type PlanProps, planName } from "./plans";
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

export function BreakingPoints({ report, plan }: PlanProps) {
  const place = usePlace("report");
  const points = [
    ...plan.single_points.map(({ supplier, item, condition }) => ({
      says: `It cannot do without ${item ? `${item} from ` : ""}${supplier}.`,
      proofs: [["See why", condition]] as const,
    })),
    ...plan.breaking_points.map(({ says, holds, breaks }) => ({
      says,
      proofs: [
        ["At the limit", holds],
        ["Just past it", breaks],
      ] as const,
    })),
  ];
  const [shown, more] = useFirst(points, 5);
  return (
    <Section card title="Breaking points" hint={`How much the plan “${planName(plan, report)}” can bear.`}>
      {points.length === 0 && <p>None was measured for this plan.</p>}
      <ul className="stack tight">
        {shown.map(({ says, proofs }) => (
          <li key={says}>
            {says}
            <div className="row hint">
              {proofs.map(([label, condition]) => (
                <Link key={label} href={routes.cell(report.run, plan.id, condition, place)}>
                  {label}
                </Link>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
