import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { TextArea } from "../../ui/Field";
import { Failure, Notice } from "../../ui/Notice";
import { type Draft, draft, edit, newItem } from "../request/draft";
import { Unverified } from "./ModelsPart";
import { sayUsage, useModel } from "./model";
import { undone } from "./undo";

/** Returns what a model's draft changes in the form. What the sentence does not give stays as it was. */
function filled({ title, items, budget, deadline, timezone, country }: Api["Draft"]): Partial<Draft> {
  const [amount, currency] = budget?.split(" ") ?? [];
  const [day, time = ""] = deadline?.split(" ") ?? [];
  return {
    title: title ?? "",
    items: items.map(({ item, quantity }) => newItem(item, String(quantity))),
    ...(amount && { budget: amount, currency }),
    ...(day && { deadline: day, deadlineTime: time, timezone }),
    ...(country && { country }),
  };
}

/** Has a model fill the request's form from a sentence. Only the person submits it. */
export function SentenceBox() {
  const [sentence, setSentence] = useState("");
  const read = useMutation({
    mutationFn: async () => {
      const drafted = await call(api.POST("/api/drafts", { body: { sentence, timezone: draft.get().timezone } }));
      const before = draft.get();
      edit(filled(drafted.draft));
      return { ...drafted, before, after: draft.get() };
    },
  });
  if (!useModel()) return null;
  const { data } = read;
  return (
    <div className="card stack tight">
      <TextArea
        label="Say it in a sentence"
        rows={2}
        maxLength={2000}
        placeholder="One tent and two lanterns by Friday 6 PM, under $200"
        hint="It is sent to a language model, which fills in the form below for you to check."
        value={sentence}
        onChange={setSentence}
      />
      <Button className="more" icon="pen" disabled={!sentence.trim()} action={read}>
        Fill in the form
      </Button>
      <Failure error={read.error} />
      {data && (
        <Notice tone="warn" title="This is the model's draft. Check every field before you rehearse.">
          {data.draft.missing.length > 0 && <p>The sentence leaves the {list(data.draft.missing)} to you.</p>}
          <Unverified by="model" words={data.draft.unverified} />
          <div className="row spread">
            <p className="hint">{sayUsage(data.usage)}</p>
            <Button
              onClick={() => {
                edit(undone(data.before, data.after, draft.get()));
                read.reset();
              }}
            >
              Undo
            </Button>
          </div>
        </Notice>
      )}
    </div>
  );
}
