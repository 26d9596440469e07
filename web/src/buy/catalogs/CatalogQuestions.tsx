import "./catalogs.css";
import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isRefusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { Button } from "../../ui/Button";
import { answer, chooseCatalog, currencyField, draft, dropKeptColumns, renameSupplier } from "../request/draft";
import { ColumnChooser } from "./ColumnChooser";
import { followLayout } from "./inRequest";
import { ReadingSettings } from "./ReadingSettings";
import { type Choice, defaultSupplierOf, latestQuery, nameOf, saveSettings, viewQuery } from "./stored";

/** Returns a catalog's default supplier, from its settings, first name or address, if any row uses it. */
function defaultSupplierIn(
  { url }: Choice,
  view: Api["CatalogView"],
  given: Api["Settings"],
  latest?: Api["Revision"],
) {
  const fallback = given.supplier || (url ? new URL(url).host : latest ? defaultSupplierOf(latest) : "");
  return view.suppliers.find(({ name }) => name === fallback.replace(/\s+/g, " ").trim())?.name;
}

/** Keeps settings with a stored catalog, or in the request for a shop's address. */
async function applySettings(choice: Choice, changes: Api["Settings"]) {
  const chosen = draft.get().catalogs.find((other) => nameOf(other) === nameOf(choice));
  if (choice.stored) await saveSettings(choice.stored, changes);
  // The request's own settings override a stored catalog's, so they have to change too.
  if (chosen && changes.currency !== undefined) answer(currencyField(nameOf(choice)), "");
  if (chosen && (chosen.url || chosen.settings))
    chooseCatalog({ ...chosen, settings: { ...chosen.settings, ...changes } });
}

interface Props {
  choice: Choice;
  /** Is called after each answer has been kept. */
  onDone?: () => void;
}

/** Asks whatever is in doubt about a catalog or a list, and lets its columns and settings be changed at any time. */
export function CatalogQuestions({ choice, onDone }: Props) {
  const { stored = "" } = choice;
  const [opened, setOpened] = useState<"columns" | "settings">();
  const opener = useRef<HTMLButtonElement>(null);
  const { data: view, error } = useQuery(viewQuery(choice, draft.useValue().country));
  const latest = useQuery({ ...latestQuery(stored), enabled: stored !== "" }).data;
  const unreadable = isRefusal(error, "invalid_input");
  if (!useMay("rehearse") || !(view || unreadable)) return null;

  const inQuestion = unreadable || (view?.list ?? view)?.questions.length !== 0;
  const given = { ...latest?.settings, ...choice.settings };
  const supplier = view && defaultSupplierIn(choice, view, given, latest);
  const toggle = (panel: typeof opened) => ({
    "aria-expanded": opened === panel,
    onClick: () => setOpened(opened === panel ? undefined : panel),
  });
  const close = () => {
    // The button that takes the focus is not there while a question is open.
    flushSync(() => setOpened(undefined));
    opener.current?.focus();
  };
  const keepColumns = async () => {
    if (stored) await saveSettings(stored, {}); // The revision's count of offers or items may have changed.
    dropKeptColumns(nameOf(choice));
    await followLayout(stored);
    close();
    onDone?.();
  };
  const keepSettings = async (changes: Api["Settings"]) => {
    await applySettings(choice, changes);
    if (supplier && changes.supplier) renameSupplier(supplier, changes.supplier);
    onDone?.();
  };
  const settings = view && !view.list && (
    <ReadingSettings view={view} given={given} supplier={supplier} all={opened === "settings"} onSave={keepSettings} />
  );
  return (
    <>
      {opened !== "settings" && settings}
      <div className="row">
        {!inQuestion && (
          <Button ref={opener} look="quiet" icon="table" {...toggle("columns")}>
            Check the columns
          </Button>
        )}
        {view && !view.list && (
          <Button look="quiet" icon="pen" {...toggle("settings")}>
            {supplier === undefined ? "Currency and formats" : "Supplier, currency and formats"}
          </Button>
        )}
      </div>
      {opened === "settings" && settings}
      {(inQuestion || opened === "columns") && (
        <ColumnChooser
          key={latest?.hash}
          table={choice}
          unread={unreadable}
          otherwise={unreadable ? null : undefined}
          onDone={keepColumns}
          onCancel={inQuestion ? undefined : close}
        />
      )}
    </>
  );
}
