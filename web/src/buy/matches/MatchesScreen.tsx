import "./matches.css";
import { Link } from "wouter";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { Button } from "../../ui/Button";
import { Paged } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { Empty, Screen } from "../../ui/Screen";
import { foldName, idOf } from "./offer";
import { useRemember, useRemembered } from "./remembered";

function ItemMatches({ matches }: { matches: Api["RememberedMatch"][] }) {
  const item = matches[0]?.item ?? "";
  const remember = useRemember();
  const mayForget = useMay("rehearse");
  return (
    <li className="card stack tight">
      <div className="row spread">
        <h2>{item}</h2>
        {mayForget && matches.length > 1 && (
          <Button look="quiet" onClick={() => remember.mutate({ forget: [{ item }] })}>
            Forget all<span className="unseen"> for {item}</span>
          </Button>
        )}
      </div>
      <ul className="bill remembered" aria-label={item}>
        {matches.map((match) => (
          <li key={idOf(match)}>
            <span>
              {match.title || match.key} {match.variant && <strong>{match.variant}</strong>}{" "}
              {match.rejected && <span className="badge bad">Rejected</span>}
              <span className="hint">
                {match.supplier} · {match.key} · {match.rejected ? "rejected" : "confirmed"} {localTime(match.at)}
              </span>
            </span>
            {mayForget && (
              <Button
                look="quiet"
                icon="cross"
                aria-label={`Forget ${match.title || match.key} from ${match.supplier}`}
                onClick={() => remember.mutate({ forget: [match] })}
              >
                Forget
              </Button>
            )}
          </li>
        ))}
      </ul>
      <Failure error={remember.error} />
    </li>
  );
}

const empty = (
  <Empty title="No match is remembered">
    An offer is remembered when you tick it in <Link href={routes.request}>a request</Link>.
  </Empty>
);

export function MatchesScreen() {
  const remembered = useRemembered();
  return (
    <Screen
      narrow
      title="Matches"
      lead="The offers that were ticked or rejected for each item. Every request starts from these."
    >
      <div className="stack">
        <Paged query={remembered} what="the matches" empty={empty}>
          {(matches) => (
            <ul className="stack">
              {[...Map.groupBy(matches, ({ item }) => foldName(item))].map(([name, own]) => (
                <ItemMatches key={name} matches={own} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Screen>
  );
}
