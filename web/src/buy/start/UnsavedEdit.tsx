import { useMutation } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { routes } from "../../lib/routes";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { discardEdit, isChanged, saveEdit, useEdits } from "../catalogs/edits";
import { Awaited } from "./Awaited";

/** The address of a stored catalog with its editor open. */
export const editorOf = (name: string) => `${routes.catalog(name)}&edit=1`;

/** Says so if a catalog was edited in this tab and not saved, since a request would go without that edit. */
export function UnsavedEdit({ name }: { name: string }) {
  const [, navigate] = useLocation();
  const saving = useMutation({ mutationFn: () => saveEdit(name), onError: () => navigate(editorOf(name)) });
  if (!useEdits().some((edit) => edit.name === name && isChanged(edit))) return null;
  return (
    <Awaited>
      <Notice tone="warn" title={`Your edit of ${name} is not saved.`}>
        <div className="row">
          <Button look="primary" action={saving}>
            Save the edit
          </Button>
          <Link className="button" href={editorOf(name)}>
            Go on editing
          </Link>
          <Button look="quiet" onClick={() => discardEdit(name)}>
            Discard it
          </Button>
        </div>
      </Notice>
    </Awaited>
  );
}
