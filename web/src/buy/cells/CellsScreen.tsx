import { useInfiniteQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { useReport } from "../../api/runs";
import { useParam } from "../../lib/query";
import { routes } from "../../lib/routes";
import { Badge, outcomes } from "../../ui/Badge";
import { Entries, Entry } from "../../ui/Entries";
import { Select } from "../../ui/Field";
import { Paged } from "../../ui/NextPage";
import { Empty, Screen } from "../../ui/Screen";
import { planName, ranked } from "../report/plans";
import { usePlace } from "../report/usePlace";
import { ConditionFilter, useConditionFilter } from "./ConditionFilter";

const outcomeNames = ["failed", "met", "stopped", "missed", "unverified"] as const;

const empty = <Empty title="No cell matches">Try a wider filter.</Empty>;

/** Pages through a run's cells, however many it has. */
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
