import { useMutation, useQueries } from "@tanstack/react-query";
import { useState } from "react";
import type { Api } from "../../api/types";
import { localTime } from "../../lib/time";
import { count, list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { DropZone } from "../../ui/DropZone";
import { Form, Input, Radios } from "../../ui/Field";
import { Waiting } from "../../ui/Loaded";
import { Unstored } from "../catalogs/ColumnChooser";
import { nextOf, viewQuery } from "../catalogs/stored";
import { draft } from "../request/draft";
import { Awaited } from "./Awaited";
import { type Dropped, dropFiles, leaveFileOut, takeAsSupplier, takeFile, useWaitingFiles } from "./files";

export function DropFiles() {
  return (
    <DropZone
      multiple
      label="Drop files here, or choose them"
      hint="Suppliers' price lists and your own shopping list, as CSV, Excel (.xlsx, .xls), .ods or text"
      onFiles={dropFiles}
    />
  );
}

/** The choice of another supplier. No catalog can have a slash in its name. */
const another = "/";

/** Asks whether a file is a new version of a catalog with the same name, or another supplier's. */
function SameName({ dropped, namesakes }: { dropped: Dropped; namesakes: Api["Revision"][] }) {
  const [choice, setChoice] = useState<string>();
  const [supplier, setSupplier] = useState("");
  const { country } = draft.useValue();
  const views = useQueries({ queries: namesakes.map(({ name }) => viewQuery({ stored: name }, country)) });
  const suppliers = views.map(({ data }) => data?.suppliers.map(({ name }) => name) ?? []);
  const answering = useMutation({
    mutationFn: async () => {
      const kept = namesakes.find(({ name }) => name === choice);
      if (kept) return takeFile(dropped, nextOf(kept));
      if (!choice) throw new Error("Choose one of these.");
      if (!supplier.trim()) throw new Error("Name the supplier.");
      if (suppliers.flat().some((name) => name.toLowerCase() === supplier.trim().toLowerCase()))
        throw new Error("That supplier's catalog is listed above. Choose it there, or give another name.");
      await takeAsSupplier(dropped, supplier.trim());
    },
  });
  const choose = (next: string) => {
    answering.reset();
    setChoice(next);
  };
  const versions = namesakes.map(({ name, offers, at }, i) => {
    const from = suppliers[i]?.length ? ` from ${list(suppliers[i])}` : "";
    const label = (
      <>
        A new version of {name}{" "}
        <span className="hint">
          It replaces {count(offers, "offer")}
          {from}, stored {localTime(at)}
        </span>
      </>
    );
    return [name, label] as const;
  });
  return (
    <Form onSubmit={answering.mutate}>
      <Radios
        legend="A different file is kept under this name. What is this one?"
        options={[...versions, [another, "Another supplier's price list"]]}
        value={choice}
        error={choice === another ? undefined : answering.error?.message}
        onChange={choose}
      />
      {choice === another && (
        <div className="fields settings">
          <Input
            label="Which supplier?"
            maxLength={100}
            error={answering.error?.message}
            value={supplier}
            onChange={setSupplier}
          />
        </div>
      )}
      <Button type="submit" look="primary" className="more" busy={answering.isPending}>
        Add the file
      </Button>
    </Form>
  );
}

function WaitingFile({ dropped }: { dropped: Dropped }) {
  const { file, state } = dropped;
  if (state.is === "reading") return <Waiting>Reading {file.name}…</Waiting>;
  return (
    <Awaited>
      <article className="card stack" aria-label={`${file.name}, not added yet`}>
        <div className="row spread">
          <h3>
            {file.name} <span className="hint">is not added yet</span>
          </h3>
          <Button look="quiet" icon="cross" onClick={() => leaveFileOut(dropped)}>
            Leave out
          </Button>
        </div>
        {state.is === "namesake" ? (
          <SameName dropped={dropped} namesakes={state.namesakes} />
        ) : (
          <Unstored
            file={file}
            target={state.target ?? { name: file.name }}
            error={state.error}
            onRetry={() => takeFile(dropped, state.target)}
          />
        )}
      </article>
    </Awaited>
  );
}

/** The dropped files that are being read, or that need an answer before they can be added. */
export function WaitingFiles() {
  return useWaitingFiles().map((dropped) => <WaitingFile key={dropped.id} dropped={dropped} />);
}
