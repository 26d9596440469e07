import type { Api } from "../api/types";
import { routes } from "../lib/routes";
import { localTime } from "../lib/time";
import { joinFacts, unique } from "../lib/words";
import { Badge } from "../ui/Badge";
import { Entries, Entry } from "../ui/Entries";
import { Loaded, NextPage } from "../ui/Loaded";
import { Empty, Screen } from "../ui/Screen";
import { falseCompletion, sayViolation, useEpisodes, verdictOf } from "./episodes";

function EpisodeEntry({ episode }: { episode: Api["EpisodeSummary"] }) {
  const wrongs = unique([
    ...episode.violations.map(sayViolation),
    ...(episode.false_completion ? [falseCompletion] : []),
  ]);
  return (
    <Entry
      href={routes.episode(episode.id)}
      title={`${episode.scenario}: ${episode.condition}`}
      hint={joinFacts(
        localTime(episode.created),
        episode.agent,
        `trial ${episode.trial}`,
        episode.held_out && "held out",
      )}
      badge={<Badge {...verdictOf(episode)} />}
    >
      <span>{episode.why}</span>
      {wrongs.length > 0 && <span className="error">{wrongs.join(" · ")}</span>}
    </Entry>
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
              <Entries label="Episodes">
                {found.map((episode) => (
                  <EpisodeEntry key={episode.id} episode={episode} />
                ))}
              </Entries>
            )
          }
        </Loaded>
        <NextPage query={episodes} />
      </div>
    </Screen>
  );
}
