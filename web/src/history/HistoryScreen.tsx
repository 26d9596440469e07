import { Link } from "wouter";
import { purchased, type State, unfinished } from "../api/runs";
import { useParam } from "../lib/location";
import { routes } from "../lib/routes";
import { useDebounced } from "../lib/useDebounced";
import { Input, Select } from "../ui/Field";
import { Empty, Screen } from "../ui/Screen";
import { Runs, type StepControl } from "./runs";

/** The choices of the filter: each one's name in the address, its words, and the states that it shows. */
const filters: [name: string, words: string, states: State[]][] = [
  ["open", "Ready to decide", ["open"]],
  ["awaiting", "Awaiting approval", ["awaiting"]],
  ["withdrawn", "Withdrawn or replaced", ["withdrawn", "replaced"]],
  ["accepted", "Accepted, not yet bought", ["accepted"]],
  ["unfinished", "Purchases to finish", unfinished],
  ["bought", "Bought", ["bought"]],
  ["bought_nothing", "Nothing bought", ["bought_nothing"]],
  ["closed", "Closed without the rest", ["closed"]],
  ["applied", "Every purchase", purchased],
  ["expired", "Expired or out of date", ["expired", "brief_expired", "stale"]],
  ["revoked", "Approval revoked", ["revoked"]],
  ["declined", "Declined", ["declined"]],
  ["no_plan", "No plan qualifies", ["no_plan"]],
  ["incomplete", "Incomplete", ["incomplete"]],
  ["running", "Running", ["running"]],
  ["failed", "Failed", ["failed"]],
  ["cancelled", "Cancelled", ["cancelled"]],
];

export function HistoryScreen({ stepControl }: { stepControl: StepControl }) {
  const [search, setSearch] = useParam("q");
  const [status, setStatus] = useParam("status");
  const filter = { q: useDebounced(search), state: filters.find(([name]) => name === status)?.[2] };
  const empty =
    filter.q || filter.state ? (
      <Empty title="No rehearsal matches">Try a wider filter.</Empty>
    ) : (
      <Empty title="Nothing has been rehearsed yet">
        <Link href={routes.start}>Start with an example</Link>
      </Empty>
    );
  return (
    <Screen title="History" lead="Every rehearsal, newest first.">
      <div className="stack">
        <div className="fields">
          <Input type="search" label="Title or id" maxLength={200} value={search} onChange={setSearch} />
          <Select
            label="Status"
            value={status}
            onChange={setStatus}
            options={[["", "Any"], ...filters.map(([name, words]) => [name, words] as const)]}
          />
        </div>
        <Runs filter={filter} what="the history" label="Rehearsals" empty={empty} stepControl={stepControl} />
      </div>
    </Screen>
  );
}
