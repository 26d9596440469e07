import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import type { Api } from "../../api/types";
import { currencyOptions } from "../../lib/places";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Input, Select } from "../../ui/Field";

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

interface Props {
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
export function ReadingSettings({ view, given, supplier, all, onSave }: Props) {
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
