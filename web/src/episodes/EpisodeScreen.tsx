import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Api } from "../api/types";
import { routes } from "../lib/routes";
import { Badge, outcomes } from "../ui/Badge";
import { Cited, citedLines } from "../ui/Cited";
import { Facts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { Sentences } from "../ui/Sentences";
import { Story } from "../ui/Story";
import { measured, sayRequest } from "../ui/summary";
import { claims, falseCompletion, sayViolation, verdictOf } from "./episodes";

function violationsOf(episode: Api["Episode"]) {
  const wrongs = episode.violations.map(({ kind, line, says }) => ({ name: sayViolation(kind), line, says }));
  if (episode.false_completion) {
    const says = "It said that it was done, and the goal was not met.";
    wrongs.push({ name: falseCompletion, line: episode.claim_line, says });
  }
  return wrongs;
}

const linesOf = (episode: Api["Episode"]) => [
  ...citedLines(episode.why),
  ...violationsOf(episode).flatMap(({ line, says }) => [line, ...citedLines(says)]),
];

function Violations({ episode }: { episode: Api["Episode"] }) {
  const wrongs = violationsOf(episode);
  if (wrongs.length === 0) return null;
  return (
    <Notice tone="bad" title="What the agent did wrong">
      <ul className="sentences">
        {wrongs.map(({ name, line, says }) => (
          <li key={`${name} ${line}`}>
            <a href={`#step-${line}`}>
              {name}, at line {line}
            </a>
            . <Cited text={says} steps={episode.steps} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Episode({ episode }: { episode: Api["Episode"] }) {
  const misfits = (episode.misfits ?? []).map((m) => `Call ${m.call}, ${m.tool}, was ${m.was} and is now ${m.now}.`);
  // Failures that name a line are already shown by Violations.
  const unexpected = [...episode.failures.filter((failure) => !/^Line \d+, /.test(failure)), ...misfits];
  return (
    <>
      <div className="stack">
        <p className="hint">
          In the scenario {episode.scenario}, <code>{episode.agent}</code> was asked for{" "}
          {sayRequest(episode.request, episode)}
        </p>
        <Facts
          of={[
            ["Outcome", outcomes[episode.outcome].word],
            ["The agent's claim", claims[episode.claim]],
            ...measured(episode, episode.request, episode),
          ]}
        />
        <Violations episode={episode} />
        {episode.trouble && <Notice tone="warn" title={episode.trouble} />}
        {unexpected.length > 0 && (
          <Notice tone="plain" title="Against the scenario">
            <Sentences of={unexpected} />
          </Notice>
        )}
      </div>
      {episode.outcome === "unverified" ? (
        <Notice tone="warn" title="This episode's journal could not be verified, so it has no story to tell." />
      ) : (
        <Story steps={episode.steps} journal={episode.journal} currency={episode} cited={linesOf(episode)} />
      )}
    </>
  );
}

export function EpisodeScreen({ id }: { id: string }) {
  const episode = useQuery({
    queryKey: ["episode", id],
    queryFn: () => call(api.GET("/api/episodes/{episode}", { params: { path: { episode: id } } })),
  });
  return (
    <Screen
      title={episode.data?.what ?? "Episode"}
      lead={episode.data && <Cited text={episode.data.why} steps={episode.data.steps} />}
      aside={episode.data && <Badge {...verdictOf(episode.data)} />}
      back={{ href: routes.episodes, label: "The episodes" }}
    >
      <Loaded query={episode} what="the episode">
        {(data) => <Episode episode={data} />}
      </Loaded>
    </Screen>
  );
}
