import { Link } from "wouter";
import type { Api } from "../api/types";
import { routes } from "../lib/routes";
import { localTime } from "../lib/time";
import { unique } from "../lib/words";
import { Badge } from "../ui/Badge";
import { Loaded } from "../ui/Loaded";
import { NextPage } from "../ui/NextPage";
import { Empty, Screen } from "../ui/Screen";
import { falseCompletion, sayViolation, useEpisodes, verdictOf } from "./episodes";

function Entry({ episode }: { episode: Api["EpisodeSummary"] }) {
  const wrongs = unique([
    ...episode.violations.map(sayViolation),
    ...(episode.false_completion ? [falseCompletion] : []),
  ]);
  return (
    <li>
      <Link className="entry" href={routes.episode(episode.id)}>
        <span>
          <strong>
            {episode.scenario}: {episode.condition}
          </strong>
          <span>{episode.why}</span>
          {wrongs.length > 0 && <span className="error">{wrongs.join(" · ")}</span>}
          <span className="hint">
            {localTime(episode.created)} · {episode.agent} · trial {episode.trial}
            {episode.held_out && " · held out"}
          </span>
        </span>
        <Badge {...verdictOf(episode)} />
      </Link>
    </li>
  );
}

/** An empty list means that no agent was tested only if the server withholds nothing. */
function NoEpisodes({ withheld }: { withheld?: string }) {
  if (withheld) return <Empty title="Episodes are not shown here">{withheld}</Empty>;
  return (
    <Empty title="No agent has been tested yet">
      Episodes appear here after <code>rehearsal test</code> runs with this server's data.
    </Empty>
  );
}

export function EpisodesScreen() {
  const episodes = useEpisodes();
  return (
    <Screen
      title="Episodes"
      lead="What buying agents did in their tests, newest first. The journal decides each verdict."
    >
      <div className="stack">
        <Loaded query={episodes} what="the episodes">
          {({ found, withheld }) =>
            found.length === 0 ? (
              <NoEpisodes withheld={withheld} />
            ) : (
              <ul className="entries card flush" aria-label="Episodes">
                {found.map((episode) => (
                  <Entry key={episode.id} episode={episode} />
                ))}
              </ul>
            )
          }
        </Loaded>
        <NextPage query={episodes} />
      </div>
    </Screen>
  );
}
