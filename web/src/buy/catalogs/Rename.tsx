import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../../ui/Button";
import { Form, Input } from "../../ui/Field";
import { renameEdit } from "./edits";
import { followRename } from "./inRequest";
import { refreshCatalogs, renameStored } from "./stored";

async function rename(from: string, to: string) {
  if (!to) throw new Error("Give it a name.");
  if (/[/\\]/.test(to)) throw new Error("A name cannot have a slash in it.");
  const { name } = await renameStored(from, to);
  followRename(from, name);
  renameEdit(from, name);
  await refreshCatalogs();
  return name;
}

export function Rename({ name, onDone }: { name: string; onDone: (name: string) => void }) {
  const [text, setText] = useState(name);
  const renaming = useMutation({ mutationFn: () => rename(name, text.trim()), onSuccess: (to) => onDone(to) });
  return (
    <Form className="confirm stack" onSubmit={renaming.mutate}>
      <Input
        autoFocus
        label="The catalog's name"
        hint="Its revisions, its supplier's name and the runs that used it stay as they are."
        maxLength={200}
        error={renaming.error?.message}
        value={text}
        onChange={setText}
      />
      <div className="row">
        <Button type="submit" look="primary" busy={renaming.isPending}>
          Save the name
        </Button>
        <Button look="quiet" onClick={() => onDone(name)}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
