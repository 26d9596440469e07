import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { refresh } from "../../api/cache";
import { api, call } from "../../api/client";
import { ofRun } from "../../api/runs";
import { routes } from "../../lib/routes";
import { count, list } from "../../lib/words";
import { pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { TryAgain, Waiting } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { wantedItems } from "./build";
import { type Draft, draft, edit, isInProgress } from "./draft";
import { findRenames, followRenames } from "./renames";
import { reopenedDraft } from "./reopened";

function sayDraft(now: Draft): string {
  const names = wantedItems(now).map(({ name }) => name);
  return names.length > 0 ? `It asks for ${list(names)}.` : `It has ${count(now.catalogs.length, "catalog")}.`;
}

/** Fills the form with a run's request. It asks first if that would replace a request that has not been rehearsed. */
export function Reopen({ run, onDone }: { run: string; onDone: () => void }) {
  const [isAgreed, agree] = useState(() => !isInProgress(draft.get()));
  // The draft that started the run knows more than the run does, such as which list each item came from.
  const [isInHand] = useState(() => draft.get().run === run && draft.get().untouched === true);
  const { data, error, refetch } = useQuery({
    queryKey: ["reopen", run],
    queryFn: async () => {
      const form = reopenedDraft(run, await call(api.POST("/api/runs/{run}/reopen", ofRun(run))));
      return { form, renames: await findRenames(form.catalogs) };
    },
    enabled: isAgreed && !isInHand,
    gcTime: 0,
  });
  useEffect(() => {
    if (isInHand) {
      edit({ earlier: { run, notes: [] }, untouched: true });
    } else if (data) {
      draft.set(data.form);
      followRenames(data.renames);
      edit({ untouched: true });
      // Reopening stores a copy of each catalog that was a file.
      void refresh(["catalogs"]);
    } else return;
    onDone();
  }, [isInHand, data, run, onDone]);

  if (!isAgreed) {
    return (
      <Notice tone="warn" title="You have a request in progress, which has not been rehearsed.">
        <p>{sayDraft(draft.get())} Reopening the earlier one replaces it.</p>
        <div className="row">
          <Button look="primary" onClick={() => agree(true)}>
            Replace it
          </Button>
          <Button onClick={onDone}>Keep mine</Button>
        </div>
      </Notice>
    );
  }
  if (!error) return <Waiting>Reopening the request…</Waiting>;
  return (
    <Failure error={error}>
      <TryAgain onClick={() => refetch()} />
      <Button onClick={onDone}>Go to the form</Button>
    </Failure>
  );
}

/** Says which run the form was filled from, and what differs from that run's request. */
export function Reopened() {
  const { earlier } = draft.useValue();
  if (!earlier) return null;
  return (
    <Notice tone="plain" title="This is an earlier request, to change and rehearse again.">
      <Sentences of={earlier.notes.map(pageWords)} />
      <div className="row spread">
        <p>
          The new report will say what moved since <Link href={routes.run(earlier.run)}>that rehearsal</Link>.
        </p>
        <Button look="quiet" onClick={() => edit({ earlier: undefined })}>
          Do not compare
        </Button>
      </div>
    </Notice>
  );
}
