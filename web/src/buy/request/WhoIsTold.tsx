import { listAll } from "../../lib/words";
import { Notice } from "../../ui/Notice";
import { addressParts } from "./build";
import { draft } from "./draft";
import { isAsked } from "./quoting";
import type { Sources } from "./sources";

/** A shop that is asked. Its name is whatever a catalog calls it, so its host is shown too. */
interface Told {
  supplier: string;
  host: string;
}

const personal = ["name", "email", "phone"];

export const sayShops = (shops: Told[]) =>
  listAll(
    shops.map(({ supplier, host }) => (host && host !== supplier.split("/")[0] ? `${supplier} (${host})` : supplier)),
  );

/** Says which parts of a destination go to some shops, by the keys of the parts that are filled in. */
export function sayParts(parts: string[], shops: number): string {
  const words = parts.map((part) => part.replace("_", " "));
  const [sent, held] = [false, true].map((kind) => listAll(words.filter((part) => personal.includes(part) === kind)));
  const who = shops > 1 ? "Each" : "It";
  return [
    sent ? `${who} gets your ${sent}.` : `${who} gets no address, since none is filled in.`,
    held && `Your ${held} ${held.includes(" and ") ? "go" : "goes"} only to a shop that will not quote otherwise.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const hostOf = (address = "") => (URL.canParse(address) ? new URL(address).host : "");

/** Says which shops will get which parts of the form's destination, before anything is sent. */
export function WhoIsTold({ sources: { suppliers } }: { sources: Sources }) {
  const now = draft.useValue();
  const shops = suppliers
    .filter((supplier) => isAsked(now, supplier))
    .map(({ name, terms }) => ({ supplier: name, host: hostOf(terms.ucp) }));
  if (shops.length === 0) return null;
  const kept = now.kept.flatMap(({ path: [key, part = ""] }) => (key === "destination" ? part : []));
  const filled = addressParts.filter((part) => now.answers[`destination.${part}`]?.trim());
  const parts = [...new Set([...filled, ...kept, ...(now.country ? ["country"] : [])])];
  return (
    <Notice tone="plain" title={`When you press Rehearse, ${sayShops(shops)} will be asked for a quote.`}>
      <p>
        {sayParts(parts, shops.length)} The checkouts that this opens are not paid, and are cancelled. Accepting a plan
        asks again.
      </p>
    </Notice>
  );
}
