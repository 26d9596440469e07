import type { Api, Plan, Report } from "../../api/types";
import { type Denominated, money } from "../../lib/money";
import { wallTime } from "../../lib/time";
import { count, number } from "../../lib/words";

export const planOf = ({ plans }: Report, id?: string | null) => plans.find((plan) => plan.id === id);

export const total = (c: Api["Counts"]) => c.met + c.stopped + c.missed + c.unverified;

/** "2 of 4" */
export const metOf = (c: Api["Counts"]) => `${number(c.met)} of ${number(total(c))}`;

/** Orders plans for reading: the recommended, the rest that qualify by what they leave out and then by price, then the nearest misses. */
export function ranked({ plans, recommended }: Pick<Report, "plans" | "recommended">): Plan[] {
  return plans.toSorted(
    (a, b) =>
      Number(b.id === recommended) - Number(a.id === recommended) ||
      Number(b.qualifies) - Number(a.qualifies) ||
      b.required.met - a.required.met ||
      (a.left_out?.length ?? 0) - (b.left_out?.length ?? 0) ||
      a.quoted - b.quoted ||
      b.stress.met - a.stress.met,
  );
}

/** As many plans as fit side by side on a phone. */
export const pageSize = 5;

/** Returns the position of the first plan on the page that an address names, or else on the chosen plan's page. */
export function firstShown(plans: number, page: string, chosenAt: number): number {
  const first = (Number(page) - 1) * pageSize;
  return /^[1-9]\d*$/.test(page) && first < plans ? first : chosenAt - (chosenAt % pageSize);
}

type Named = Pick<Plan, "id" | "name" | "titles" | "by">;

/**
 * Names a plan by where it buys. Where others have the same name, it adds what tells this one apart: a title
 * of its own, or the id that its request gave it, or else its number among them.
 */
export function planName(plan: Named, { plans }: { plans: Named[] }): string {
  const namesakes = plans.filter(({ name }) => name === plan.name);
  if (namesakes.length < 2 || plan.id === plan.name) return plan.name;
  const isOwn = (title: string) => namesakes.every(({ id, titles }) => id === plan.id || !titles.includes(title));
  const numbered = `plan ${namesakes.findIndex(({ id }) => id === plan.id) + 1} of ${namesakes.length}`;
  return `${plan.name} (${plan.titles.find(isOwn) ?? (plan.by === "request" ? plan.id : numbered)})`;
}

/** The trade-offs, with each plan called what the page calls it. The report gives its id, for the command line. */
export function tradeOffs(report: Pick<Report, "plans" | "trade_offs">): string[] {
  return report.trade_offs.map((sentence) => {
    const called = (plan: Plan) => `Plan ${plan.id} (${plan.name})`;
    const plan = report.plans.find((one) => sentence.startsWith(called(one)));
    return plan ? `“${planName(plan, report)}”${sentence.slice(called(plan).length)}` : sentence;
  });
}

/**
 * Says how many mishaps a plan survives, counting as the report's answer does: the stress conditions, or with none,
 * the required ones. One of those is that nothing goes wrong, which is no mishap.
 */
export function survival({ required, stress }: Pick<Plan, "required" | "stress">): string | undefined {
  const [survived, tried] = total(stress) > 0 ? [stress.met, total(stress)] : [required.met - 1, total(required) - 1];
  return tried > 0 && required.met > 0
    ? `Survives ${number(survived)} of ${count(tried, "mishap")} we tried`
    : undefined;
}

/** The mishaps that defeat a plan, each with the number of others like it that do too. Those that cost money come first. */
export function failuresOf({ results, groups }: Pick<Plan, "results" | "groups">) {
  return [
    ...results.map((result) => ({ ...result, alike: 0 })),
    ...groups.map(({ example, counts }) => ({ ...example, alike: counts.stopped + counts.missed - 1 })),
  ]
    .filter(({ outcome }) => outcome === "stopped" || outcome === "missed")
    .toSorted((a, b) => Number(b.outcome === "missed") - Number(a.outcome === "missed"));
}

/** Says when a plan arrives. One that cannot be bought has no measured arrival, so its shops' promises are used. */
export function sayArrival({ arrival, orders }: Pick<Plan, "arrival" | "orders">): string {
  if (arrival) return `Arrives ${wallTime(arrival)}`;
  const last = orders.map(({ arrives }) => arrives).toSorted((a, b) => Date.parse(b) - Date.parse(a))[0];
  return last ? `Would arrive ${wallTime(last)}` : "";
}

export function sayCost(
  { quoted, worst_spend }: Pick<Plan, "quoted" | "worst_spend">,
  budget: number,
  currency: Denominated,
): string {
  const cost = money(quoted, currency);
  if (quoted > budget) return `${cost}, ${money(quoted - budget, currency)} over the budget`;
  return worst_spend > quoted ? `${cost}, at worst ${money(worst_spend, currency)}` : cost;
}

export interface PlanProps {
  report: Report;
  plan: Plan;
}
