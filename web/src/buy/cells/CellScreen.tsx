import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { useReport } from "../../api/runs";
import type { Api, Report } from "../../api/types";
import { useParam } from "../../lib/location";
import { routes } from "../../lib/routes";
import { Badge, outcomes } from "../../ui/Badge";
import { Cited, citedLines } from "../../ui/Cited";
import { Facts } from "../../ui/Facts";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Screen } from "../../ui/Screen";
import { Story } from "../../ui/Story";
import { measured } from "../../ui/summary";
import { planName, planOf } from "../report/plans";
import { usePlace } from "../report/usePlace";

function Cell({ cell, report }: { cell: Api["Story"]; report: Report }) {
  if (cell.outcome === "unverified") {
    return <Notice tone="warn" title="This cell's journal could not be verified, so it has no story to tell." />;
  }
  const plan = planOf(report, cell.plan);
  return (
    <>
      <Facts of={[["Plan", plan ? planName(plan, report) : cell.plan], ...measured(cell, report.request, report)]} />
      {cell.strayed && (
        <Notice tone="warn" title="The buyer left the plan">
          <p>
            <Cited text={cell.strayed} steps={cell.steps} />
          </p>
        </Notice>
      )}
      <Story steps={cell.steps} journal={cell.journal} currency={report} cited={citedLines(cell.strayed ?? "")} />
    </>
  );
}

export function CellScreen({ run }: { run: string }) {
  const [plan] = useParam("plan");
  const [condition] = useParam("condition");
  const place = usePlace("cells");
  const report = useReport(run);
  const cell = useQuery({
    queryKey: ["cell", run, plan, condition],
    queryFn: () => call(api.GET("/api/runs/{run}/cell", { params: { path: { run }, query: { plan, condition } } })),
  });
  return (
    <Screen
      title={cell.data?.what ?? "What happened"}
      lead={cell.data?.why}
      aside={cell.data && <Badge {...outcomes[cell.data.outcome]} />}
      back={{ href: routes.matrix(run, place), label: "The report" }}
    >
      <Loaded query={cell} what="the story">
        {(told) => (
          <Loaded query={report} what="the report">
            {(data) => <Cell cell={told} report={data} />}
          </Loaded>
        )}
      </Loaded>
    </Screen>
  );
}
