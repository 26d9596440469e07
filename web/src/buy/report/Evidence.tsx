import type { Report, Run } from "../../api/types";
import { localTime } from "../../lib/time";
import { count, number } from "../../lib/words";
import { Facts } from "../../ui/Facts";
import { Section } from "../../ui/Screen";
import { Sentences } from "../../ui/Sentences";
import { BundleButton } from "../decision/Downloads";

export function Evidence({ run, report }: { run: Run; report: Report }) {
  const { cells, probes, unverified } = report.coverage;
  const hashes = Object.entries({
    Run: run.id,
    Report: run.result?.report,
    Snapshot: report.snapshot_hash,
    Source: report.source_hash,
    Cells: report.cells_hash,
  });
  const summary = `Started by ${run.by_name ?? run.by}, ${localTime(run.created)}. ${count(cells + probes, "trial purchase")}, ${
    unverified > 0 ? `${number(unverified)} unverified` : "all verified"
  }.`;
  return (
    <Section title="Evidence" hint={summary}>
      <div className="stack tight hint">
        <Sentences of={[...report.sources, ...report.notes, ...report.warnings]} />
        <details>
          <summary>Hashes and journals</summary>
          <div className="stack">
            <p>
              The trial purchases are {count(cells, "cell")}, each a plan under one condition, and{" "}
              {count(probes, "probe")} of how much a plan can take.
            </p>
            <Facts of={hashes.map(([name, hash]) => [name, <code key={name}>{hash}</code>])} />
            <BundleButton run={run.id} />
          </div>
        </details>
      </div>
    </Section>
  );
}
