import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import { isRefusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { Button } from "../../ui/Button";
import { Form, TextArea } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import {
  beginEdit,
  type Content,
  contentOf,
  type Edit,
  isChanged,
  keepEdit,
  textOf,
  textQuery,
  useEdits,
} from "./edits";
import { combine, difference } from "./lines";
import { Mistakes } from "./mistakes";
import { TypedForm } from "./TypedForm";

interface Props {
  latest: Api["Revision"];
  /** Stores the edit. */
  saving: { mutate: () => void; isPending: boolean; error: Error | null };
  onDiscard: () => void;
}

/** Shows what somebody else saved during this edit, and asks which changes to keep. */
function Conflict({ edit, theirs, latest, saving, onDiscard }: Props & { edit: Edit; theirs?: Edit }) {
  const { removed, added } = difference(edit.original, theirs?.original ?? edit.original);
  const both = theirs && combine(edit.original, textOf(edit.content), theirs.original);
  const save = (content: Content) => {
    keepEdit({ ...beginEdit(latest, theirs?.original ?? ""), content });
    saving.mutate();
  };
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (saving.error) panel.current?.focus();
  }, [saving.error]);
  return (
    <div ref={panel} tabIndex={-1}>
      <Notice tone="bad" title={`${latest.by} saved revision ${latest.revision} while you were editing.`}>
        <p>Your edit is still here, and has not been saved.</p>
        <Sentences of={[...removed.map((line) => `Was: ${line}`), ...added.map((line) => `Is now: ${line}`)]} />
        <div className="row">
          {both && (
            <Button look="primary" onClick={() => save(contentOf(both))}>
              Keep both changes
            </Button>
          )}
          <Button onClick={() => save(edit.content)}>Save mine in place of theirs</Button>
          <Button onClick={onDiscard}>Keep theirs, and discard mine</Button>
        </div>
      </Notice>
    </div>
  );
}

function EditForm({ text, ...props }: Props & { text?: string | null }) {
  const { latest, saving, onDiscard } = props;
  const fresh = useMemo(() => (typeof text === "string" ? beginEdit(latest, text) : undefined), [latest, text]);
  const kept = useEdits().find(({ name }) => name === latest.name);
  const edit = kept && (isChanged(kept) || kept.base.hash === latest.hash) ? kept : fresh;
  if (!edit)
    return <p>This file is too large to edit here, or is not plain text. Download it, change it, and drop it below.</p>;
  const change = (content: Content) => keepEdit({ ...edit, content });
  // The latest revision is this very edit for a moment while it is being saved.
  const overtaken = edit.base.hash !== latest.hash && !saving.isPending;
  const shownElsewhere = saving.error instanceof Mistakes || isRefusal(saving.error, "catalog_changed");
  const buttons = !overtaken && (
    <>
      <Button look="quiet" onClick={onDiscard}>
        {isChanged(edit) ? "Discard the changes" : "Close"}
      </Button>
      <Button type="submit" look="primary" busy={saving.isPending}>
        Save as a new revision
      </Button>
    </>
  );
  return (
    <>
      {typeof edit.content === "string" ? (
        <Form onSubmit={saving.mutate}>
          <TextArea
            label="The file's text"
            className="code"
            rows={12}
            spellCheck={false}
            value={edit.content}
            onChange={change}
          />
          <div className="row end">{buttons}</div>
        </Form>
      ) : (
        <TypedForm shops={edit.content} onChange={change} error={saving.error} onSubmit={saving.mutate}>
          {buttons}
        </TypedForm>
      )}
      {overtaken && text !== undefined && <Conflict {...props} edit={edit} theirs={fresh} />}
      {!shownElsewhere && <Failure error={saving.error} />}
    </>
  );
}

/** Edits typed offers in their form, and any other small catalog as text. */
export function Editor(props: Props) {
  const file = useQuery(textQuery(props.latest));
  const begun = useEdits().some((edit) => edit.name === props.latest.name && isChanged(edit));
  // An edit that is under way stays on show while a newer revision loads.
  const query = { ...file, data: file.data !== undefined || (begun && !file.error) ? { text: file.data } : undefined };
  return (
    <Loaded query={query} what="the file">
      {({ text }) => <EditForm {...props} text={text} />}
    </Loaded>
  );
}
