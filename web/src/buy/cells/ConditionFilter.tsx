import type { Report } from "../../api/types";
import { useParam } from "../../lib/query";
import { optionsOf, Select } from "../../ui/Field";
import { useCells } from "../report/useUnlisted";

/** Reads and sets the address's filter by condition. It is a role, one required condition, or a group of the others. */
export function useConditionFilter() {
  const [role, setRole] = useParam("role");
  const [condition, setCondition] = useParam("condition");
  const [group, setGroup] = useParam("group");
  const set = (choice: string) => {
    const chosen = new URLSearchParams(choice);
    setRole(chosen.get("role") ?? "");
    setCondition(chosen.get("condition") ?? "");
    setGroup(chosen.get("group") ?? "");
  };
  const known = (["required", "stress"] as const).find((name) => name === role);
  return [{ role: known, condition, group }, set] as const;
}

/** An option's value is the query that it stands for. */
const choiceOf = (filter: Record<string, string | undefined>) =>
  String(new URLSearchParams(Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : []))));

/** Lists the required conditions. Every plan faces them all, so one plan's cells name those that a long report omits. */
function useRequired(run: string, plans: Report["plans"]) {
  const isCut = plans.some(({ more_results }) => more_results > 0);
  const unlisted = useCells(run, { plan: plans[0]?.id, role: "required" }, isCut);
  const all = [...plans.flatMap(({ results }) => results), ...(unlisted?.cells ?? [])];
  return new Map(all.map(({ condition, what }) => [choiceOf({ condition }), what]));
}

export function ConditionFilter({ run, plans }: { run: string; plans: Report["plans"] }) {
  const [filter, setFilter] = useConditionFilter();
  const required = useRequired(run, plans);
  const stress = new Map(
    plans.flatMap(({ groups }) => groups.map(({ id, title }) => [choiceOf({ group: id }), title])),
  );
  const general = new Map([
    ["", "Any"],
    [choiceOf({ role: "required" }), "Any that is required"],
    [choiceOf({ role: "stress" }), "Any that is not required"],
  ]);
  const chosen = choiceOf(filter);
  // A link may name a condition that is not listed, and the list must not then claim that it shows any.
  if (![general, required, stress].some((options) => options.has(chosen))) general.set(chosen, "The one in the link");
  return (
    <Select label="Condition" value={chosen} onChange={setFilter} options={[...general]}>
      <optgroup label="Required">{optionsOf([...required])}</optgroup>
      {stress.size > 0 && <optgroup label="Stress">{optionsOf([...stress])}</optgroup>}
    </Select>
  );
}
