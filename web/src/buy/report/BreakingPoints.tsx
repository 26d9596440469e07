import { Link } from "wouter";
import { routes } from "../../lib/routes";
import { Section } from "../../ui/Screen";
import { useFirst } from "../../ui/Sentences";
import { type PlanProps, planName } from "./plans";
import { usePlace } from "./usePlace";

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
