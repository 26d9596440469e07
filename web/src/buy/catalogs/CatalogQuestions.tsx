import "./catalogs.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isRefusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { currencyOptions } from "../../lib/places";
import { Button } from "../../ui/Button";
import { Input, Select } from "../../ui/Field";
import { Failure } from "../../ui/Notice";
import { answer, chooseCatalog, currencyField, draft, dropKeptColumns, renameSupplier } from "../request/draft";
import { ColumnChooser } from "./ColumnChooser";
import { followLayout } from "./inRequest";
import { type Choice, defaultSupplierOf, latestQuery, nameOf, saveSettings, viewQuery } from "./stored";

type Settings = Api["Settings"];

const decimals = [
  ["point", "1,299.50"],
  ["comma", "1.299,50"],
] as const;
const dates = [
  ["dmy", "Day first: 25/06/2027"],
  ["mdy", "Month first: 06/25/2027"],
] as const;

/** Lists the settings that are chosen from a list. One is open if the reading has a problem that it would fix. */
function choicesFor(view: Api["CatalogView"]) {
  const doubts = [...view.skipped.map(({ reason, remedy }) => `${reason} ${remedy}`), ...view.warnings].join(" ");
  return [
    {
      key: "currency",
      label: "Currency of its prices",
      options: currencyOptions(),
      open: view.suppliers.some(({ needs }) => needs.includes("currency")),
    },
    { key: "decimal", label: "Its numbers look like", options: decimals, open: /\bdecimal\b/.test(doubts) },
    { key: "dates", label: "Its dates are written", options: dates, open: /\b(dmy|mdy)\b/.test(doubts) },
  ] as const;
}

interface ReadingSettingsProps {
  view: Api["CatalogView"];
  /** Earlier answers. */
  given: Settings;
  /** The supplier of the rows that name none, if there are such rows. */
  supplier?: string;
  /** Shows every setting, and not only those that are in doubt. */
  all: boolean;
  /** Reads the catalog again with the settings that changed. */
  onSave: (settings: Settings) => Promise<unknown>;
}

/** Asks for the settings that a catalog does not give. Each answer is sent when its field loses the focus. */
function ReadingSettings({ view, given, supplier, all, onSave }: ReadingSettingsProps) {
  const [typed, setTyped] = useState<Settings>({});
  // The scope makes one answer wait for another, since each is stored on top of the last.
  const saving = useMutation({ mutationFn: onSave, scope: { id: `saving ${view.name}` } });
  const choices = choicesFor(view).filter(({ open }) => all || open);
  if (choices.length === 0) return null;
  const present: Settings = { ...given, supplier };
  const changes: Settings = {};
  for (const key of ["supplier", "currency", "decimal", "dates"] as const) {
    const value = typed[key]?.trim();
    if (value !== undefined && value !== (present[key] ?? "")) changes[key] = value;
  }
  const unsent = Object.keys(changes).length > 0;
  const send = () => {
    const sending = saving.isPending && JSON.stringify(saving.variables) === JSON.stringify(changes);
    if (unsent && !sending) saving.mutate(changes, { onSuccess: () => setTyped((now) => (now === typed ? {} : now)) });
  };
  // These fields may stand inside another form, which Enter must not send.
  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    send();
  };
  const of = (key: keyof Settings) => ({
    value: typed[key] ?? present[key] ?? "",
    onChange: (value: string) => setTyped({ ...typed, [key]: value }),
    onBlur: send,
  });
  return (
    <div className="stack tight">
      <div className="fields settings">
        {all && supplier !== undefined && (
          <Input label="Supplier's name" maxLength={100} {...of("supplier")} onKeyDown={sendOnEnter} />
        )}
        {choices.map(({ key, label, options, open }) => (
          <Select
            key={key}
            label={label}
            options={[["", open ? "Choose" : "As in the file"], ...options]}
            {...of(key)}
          />
        ))}
      </div>
      {unsent && (
        <Button className="more" icon="again" busy={saving.isPending} onClick={send}>
          Read it that way
        </Button>
      )}
      <Failure error={saving.error} />
    </div>
  );
}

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
