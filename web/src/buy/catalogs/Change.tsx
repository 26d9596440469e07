import { useMutation } from "@tanstack/react-query";
import type { Api } from "../../api/types";
import { useParam } from "../../lib/location";
import { Button } from "../../ui/Button";
import { DropZone } from "../../ui/DropZone";
import { Waiting } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Unstored } from "./ColumnChooser";
import { Editor } from "./Editor";
import { discardEdit, saveEdit, useEdits } from "./edits";
import { followChange } from "./inRequest";
import { nextOf, storeCatalog } from "./stored";

/** Follows the editing of a catalog. The editor is open by the address, and for as long as an edit is under way. */
export function useEditing(name: string) {
  const [asked, setAsked] = useParam("edit");
  const begun = useEdits().some((edit) => edit.name === name);
  const saving = useMutation({ mutationFn: () => saveEdit(name), onSuccess: () => setAsked("") });
  return {
    saving,
    isOpen: asked !== "" || begun,
    open() {
      saving.reset();
      setAsked("1");
    },
    discard() {
      discardEdit(name);
      saving.reset();
      setAsked("");
    },
  };
}

export function Change({ latest, editing }: { latest: Api["Revision"]; editing: ReturnType<typeof useEditing> }) {
  const replacing = useMutation({
    mutationFn: async (file: File) => {
      const stored = await storeCatalog(nextOf(latest), file);
      await followChange(stored.name);
      return stored;
    },
  });
  const saved = [editing.saving.data, replacing.data].some((stored) => stored?.revision === latest.revision);
  return (
    <>
      {saved && <Notice tone="good" title={`Saved as revision ${latest.revision}.`} />}
      {editing.isOpen ? (
        <Editor latest={latest} saving={editing.saving} onDiscard={editing.discard} />
      ) : (
        <Button className="more" icon="pen" onClick={editing.open}>
          Edit
        </Button>
      )}
      <DropZone
        label="Replace it with a file"
        hint="It keeps its name"
        onFiles={([file]) => file && replacing.mutate(file)}
      />
      {replacing.isPending && <Waiting>Reading {replacing.variables.name}…</Waiting>}
      {replacing.isError && (
        <Unstored
          file={replacing.variables}
          target={latest}
          error={replacing.error}
          onRetry={() => replacing.mutate(replacing.variables)}
        />
      )}
    </>
  );
}
