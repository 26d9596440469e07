import { type FormEvent, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { problemsOf } from "../../api/refusal";
import { useRehearse } from "../../api/runs";
import { unique } from "../../lib/words";
import { buildRequest } from "./build";
import { checkDraft, checkHalfTyped, checkOptional, predictErrors, type Shown } from "./checks";
import { draft, edit } from "./draft";
import { type Marks, marks, noMarks } from "./marks";
import { placeProblems, rateOf } from "./problems";
import type { Sources } from "./sources";

/** Rehearses the draft. If it cannot be, this marks what is wrong and puts the focus on the first of it. */
export function useSubmit(sources: Sources, shown: Shown) {
  const form = useRef<HTMLFormElement>(null);
  const rehearse = useRehearse((run) => edit({ run, untouched: true }));
  // Whatever was wrong may be mended on another screen.
  useEffect(() => () => marks.set(noMarks()), []);

  const focusFirst = () => {
    const first = form.current?.querySelector<HTMLElement>("[aria-invalid], [data-marked]");
    // A field cannot take the focus inside a disclosure that somebody has closed.
    first?.closest("details")?.setAttribute("open", "");
    first?.focus();
  };
  const mark = (found: Marks) => {
    flushSync(() => marks.set(found));
    focusFirst();
  };
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const sent = draft.get();
    const errors = { ...checkDraft(sent, sources), ...checkOptional(shown), ...checkHalfTyped(event.currentTarget) };
    const markAll = (found: Marks) =>
      mark({ ...found, errors: { ...predictErrors(sent, sources, shown), ...found.errors } });
    if (Object.keys(errors).length > 0) return markAll({ ...noMarks(), errors });

    marks.set(noMarks());
    const onError = (error: Error) => {
      const problems = problemsOf(error);
      if (problems.length === 0) return;
      edit({ ratesAsked: unique([...draft.get().ratesAsked, ...problems.flatMap((one) => rateOf(one) ?? [])]) });
      markAll(placeProblems(problems, sent, sources));
    };
    const request = buildRequest(sent, sources);
    rehearse.mutate({ request, earlier: sent.earlier?.run, model: sent.noModel ? false : undefined }, { onError });
  };
  const isPlaced = problemsOf(rehearse.error).length > 0;
  return { form, submit, focusFirst, busy: rehearse.isPending, failure: isPlaced ? null : rehearse.error };
}
