import "./matrix.css";
import { Link } from "wouter";
import type { Plan, Report } from "../../api/types";
import { routes } from "../../lib/routes";
import { count, number } from "../../lib/words";
import { Badge, outcomes } from "../../ui/Badge";
import { Icon } from "../../ui/Icon";
import { useFirst } from "../../ui/Sentences";
import { metOf, type PlanProps, planName, total } from "./plans";
import { type Row, requiredRows, type Square, stressRows } from "./rows";
import { usePlace } from "./usePlace";
import { useUnlisted } from "./useUnlisted";

interface Props {
  report: Report;
  plans: Plan[];
}

function SquareLink({ report, plan, row, square }: PlanProps & { row: Row; square: Square }) {
  const { outcome, counts, condition, why } = square;
  const { word, tone, icon } = outcome ? outcomes[outcome] : ({ word: "Open", tone: "plain", icon: "next" } as const);
  const place = usePlace("report");
  const href = condition
    ? routes.cell(report.run, plan.id, condition, place)
    : routes.cells(report.run, { plan: plan.id, group: row.id }, place);
  return (
    <Link className={`square ${tone}`} href={href} title={why}>
      <Icon name={icon} />
      <span>{word}</span>
      {counts && outcome && (
        <small>
          {number(counts[outcome])}/{number(total(counts))}
        </small>
      )}
      <span className="unseen">
        : {planName(plan, report)}; {row.title}
      </span>
    </Link>
  );
}

type Role = "required" | "stress";

function MatrixRow({ report, plans, role, row }: Props & { role: Role; row: Row }) {
  const squares = useUnlisted(report.run, role, row, plans);
  return (
    <tr>
      <th scope="row">{row.title}</th>
      {plans.map((plan, i) => (
        <td key={plan.id}>
          <SquareLink report={report} plan={plan} row={row} square={squares[i] ?? {}} />
        </td>
      ))}
    </tr>
  );
}

function Rows({ report, plans, role }: Props & { role: Role }) {
  const [rows, more] = useFirst(
    (role === "required" ? requiredRows : stressRows)(plans),
    role === "required" ? 8 : 5,
    20,
  );
  if (rows.length === 0) return null;
  return (
    <tbody>
      <tr className="band">
        <th scope="rowgroup">
          {role === "required" ? "Required" : "Stress"}{" "}
          <span className="hint">
            {role === "required" ? "a plan must survive these" : "other mishaps that we tried"}
          </span>
        </th>
        {plans.map((plan) => (
          <td key={plan.id}>{metOf(plan[role])}</td>
        ))}
      </tr>
      {rows.map((row) => (
        <MatrixRow key={row.id} report={report} plans={plans} role={role} row={row} />
      ))}
      {more && (
        <tr className="rest">
          <td colSpan={plans.length + 1}>{more}</td>
        </tr>
      )}
    </tbody>
  );
}

/** Plans against conditions, failures first. Each square opens its evidence. */
export function Matrix({ report, plans }: Props) {
  const place = usePlace("report");
  const legend = Object.entries(outcomes).filter(([name]) => name !== "unverified" || !report.complete);
  const names = plans.map((plan) => planName(plan, report));
  // On a phone, names that would not fit their columns give way to numbers and a key.
  const room = 45 / plans.length;
  const numbered = names.some((name) => name.length > 2 * room || name.split(" ").some((word) => word.length > room));
  return (
    <>
      <div className={numbered ? "card flush numbered" : "card flush"}>
        <ol className="key" aria-hidden="true">
          {names.map((name) => (
            <li key={name}>{name}</li>
          ))}
        </ol>
        <table className="matrix" aria-label="Plans and conditions">
          <thead>
            <tr>
              <th scope="col">What if…</th>
              {plans.map((plan, i) => (
                <th
                  key={plan.id}
                  scope="col"
                  title={names[i]}
                  className={plan.id === report.recommended ? "best" : undefined}
                >
                  <span className="numeral" aria-hidden="true">
                    {i + 1}
                  </span>
                  <span className="name">{names[i]}</span>
                </th>
              ))}
            </tr>
          </thead>
          {(["required", "stress"] as const).map((role) => (
            <Rows key={role} report={report} plans={plans} role={role} />
          ))}
        </table>
      </div>
      <div className="row spread hint">
        <ul className="row">
          {legend.map(([name, look]) => (
            <li key={name}>
              <Badge {...look} /> {look.means}
            </li>
          ))}
        </ul>
        <Link href={routes.cells(report.run, {}, place)}>Browse all {count(report.coverage.cells, "cell")}</Link>
      </div>
    </>
  );
}
