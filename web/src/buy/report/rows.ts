import type { Api, Outcome, Plan } from "../../api/types";
import { total } from "./plans";

/** What the matrix knows of one plan in one row. A long report lists only each plan's worst. */
export interface Square {
  /** Absent where the report does not say. */
  outcome?: Outcome;
  why?: string;
  /** Set where the square stands for several cells. */
  counts?: Api["Counts"];
  /** Its one cell, if it has only one. */
  condition?: string;
}

export interface Row {
  id: string;
  title: string;
  squares: Square[];
}

const failed = (square: Square) => square.outcome !== undefined && square.outcome !== "met";

/** Sorts the rows that the first plan fails first, and then those that the most plans fail. */
function failuresFirst(rows: Row[]): Row[] {
  const weight = ({ squares }: Row) =>
    squares.filter(failed).length + (squares[0] && failed(squares[0]) ? squares.length : 0);
  return rows.toSorted((a, b) => weight(b) - weight(a) || a.title.localeCompare(b.title));
}

function rowsOf(
  columns: { listed: Map<string, Square & { title: string }>; unlisted: (id: string) => Square }[],
): Row[] {
  const titles = new Map(columns.flatMap(({ listed }) => [...listed].map(([id, { title }]) => [id, title] as const)));
  return failuresFirst(
    [...titles].map(([id, title]) => ({
      id,
      title,
      squares: columns.map(({ listed, unlisted }) => listed.get(id) ?? unlisted(id)),
    })),
  );
}

/** An unlisted cell is known to be met only when every failure that the plan counts is listed. */
const restOf = (counts: Api["Counts"], listedFailures: number) =>
  listedFailures === total(counts) - counts.met ? ("met" as const) : undefined;

export function requiredRows(plans: Pick<Plan, "results" | "required">[]): Row[] {
  return rowsOf(
    plans.map(({ results, required }) => {
      const outcome = restOf(required, results.filter(failed).length);
      return {
        listed: new Map(results.map((result) => [result.condition, { ...result, title: result.what }])),
        unlisted: (condition) => ({ condition, outcome }),
      };
    }),
  );
}

export function stressRows(plans: Plan[]): Row[] {
  const square = ({ title, counts, example: { outcome, why, condition } }: Api["Group"]) =>
    total(counts) === 1 ? { title, outcome, why, condition } : { title, outcome, why, counts };
  return rowsOf(
    plans.map(({ groups, stress }) => {
      const failures = groups.reduce((sum, { counts }) => sum + total(counts) - counts.met, 0);
      return {
        listed: new Map(groups.map((group) => [group.id, square(group)])),
        unlisted: () => ({ outcome: restOf(stress, failures) }),
      };
    }),
  );
}

const worstFirst = ["unverified", "missed", "stopped", "met"] as const;

/** Sums up one plan's cells in a row by the worst of them, as the report does. */
export function squareOf(cells: Pick<Api["CellView"], "outcome" | "why" | "condition">[]): Square | undefined {
  const worst = cells.toSorted((a, b) => worstFirst.indexOf(a.outcome) - worstFirst.indexOf(b.outcome))[0];
  if (!worst) return undefined;
  const { outcome, why, condition } = worst;
  if (cells.length === 1) return { outcome, why, condition };
  const counts = { met: 0, stopped: 0, missed: 0, unverified: 0 };
  for (const cell of cells) counts[cell.outcome]++;
  return { outcome, why, counts };
}
