import { useInfiniteQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { useReport } from "../../api/runs";
import type { Report } from "../../api/types";
import { useParam } from "../../lib/location";
import { routes } from "../../lib/routes";
import { Badge, outcomes } from "../../ui/Badge";
import { Entries, Entry } from "../../ui/Entries";
import { optionsOf, Select } from "../../ui/Field";
import { Paged } from "../../ui/Loaded";
import { Empty, Screen } from "../../ui/Screen";
import { planName, ranked } from "../report/plans";
import { usePlace } from "../report/usePlace";
import { useCells } from "../report/useUnlisted";

/** Reads and sets the address's filter by condition. It is a role, one required condition, or a group of the others. */
function useConditionFilter() {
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

function ConditionFilter({ run, plans }: { run: string; plans: Report["plans"] }) {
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

const outcomeNames = ["failed", "met", "stopped", "missed", "unverified"] as const;

const empty = <Empty title="No cell matches">Try a wider filter.</Empty>;

export function CellsScreen({ run }: { run: string }) {
  const [plan, setPlan] = useParam("plan");
  const [byCondition] = useConditionFilter();
  const [outcome, setOutcome] = useParam("outcome");
  const place = usePlace("cells");
  const report = useReport(run).data;
  const names = new Map(report ? ranked(report).map((p) => [p.id, planName(p, report)]) : []);
  const filter = { plan, ...byCondition, outcome: outcomeNames.find((name) => name === outcome) };
  const cells = useInfiniteQuery({
    queryKey: ["cells", run, filter],
    queryFn: ({ pageParam: from }) =>
      call(api.GET("/api/runs/{run}/cells", { params: { path: { run }, query: { ...filter, from, limit: 50 } } })),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.cells),
  });
  return (
    <Screen
      title="Cells"
      lead="Each is one plan, played out under one condition."
      back={{ href: routes.matrix(run, place), label: "The report" }}
    >
      <div className="stack">
        <div className="fields">
          <Select label="Plan" value={plan} onChange={setPlan} options={[["", "Any"], ...names]} />
          <ConditionFilter run={run} plans={report?.plans ?? []} />
          <Select
            label="Outcome"
            value={outcome}
            onChange={setOutcome}
            options={[
              ["", "Any"],
              ...outcomeNames.map(
                (name) => [name, name === "failed" ? "Any that does not work" : outcomes[name].word] as const,
              ),
            ]}
          />
        </div>
        <Paged query={cells} what="the cells" empty={empty}>
          {(found) => (
            <Entries label="Cells">
              {found.map((cell) => {
                const href = routes.cell(run, cell.plan, cell.condition, place);
                const hint = `Plan “${names.get(cell.plan) ?? cell.plan}”. ${cell.why}`;
                return (
                  <Entry
                    key={href}
                    href={href}
                    title={cell.what}
                    hint={hint}
                    badge={<Badge {...outcomes[cell.outcome]} />}
                  />
                );
              })}
            </Entries>
          )}
        </Paged>
      </div>
    </Screen>
  );
}
