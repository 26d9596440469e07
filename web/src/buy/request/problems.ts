import type { Problem } from "../../api/types";
import { pageRemedy, pageWords } from "../../ui/advice";
import { foldName } from "../matches/offer";
import { addressParts, keptConditions, rateField, terms, wantedItems } from "./build";
import { noBudget, noDeadline, noRate, nothingTicked } from "./checks";
import { type Draft, everySupplier, type Kept, termField } from "./draft";
import { type Marks, noMarks } from "./marks";
import type { Sources } from "./sources";
import { columnsOf, isFilled, rowField, rowsOf, termLists } from "./termRows";

/** The form's fields that have the same name as a key of the request. */
const ownFields = [
  "title",
  "items",
  "times",
  "budget",
  "deadline",
  "order_at",
  "timezone",
  "price_tolerance",
  "valid_for",
  ...[...addressParts, "country"].map((part) => `destination.${part}`),
];

/** A kept part is marked by what it holds, since removing another changes its position. */
export const keptField = (kept: Kept) => `kept.${JSON.stringify(kept)}`;

export const rateOf = ({ field = "", remedy = "" }: Problem) =>
  (/\brates: \{([A-Z]{3})/.exec(remedy) ?? /^rates\.([A-Z]{3})$/.exec(field))?.[1];

const isWithin = (field: string, path: string) => field === path || [".", "["].some((s) => field.startsWith(path + s));

/** Finds a supplier's term that a catalog lacks or contradicts itself about, and that can be given in the form instead. */
function termOf({ field = "", message, remedy = "" }: Problem, { suppliers }: Sources): string | undefined {
  if (!terms.some((term) => term === field) || !remedy.includes("suppliers: {")) return undefined;
  const named = suppliers.find(({ name }) =>
    [`${name} gives `, `${name}'s `].some((start) => foldName(message).startsWith(foldName(start))),
  );
  return named && termField(named.name, field);
}

/** Finds the term that a shop was asked for and did not give. */
function unansweredOf({ message, remedy = "" }: Problem, { suppliers }: Sources): string | undefined {
  const term = /suppliers: \{.*: \{(shipping|delivery): /s.exec(remedy)?.[1];
  const asked = suppliers.find(({ name }) => foldName(message).startsWith(foldName(`${name}'s checkout`)));
  return term && asked && termField(asked.name, term);
}

/** Finds the field of a discount code or a shipping option. A problem with a whole entry or list stands at its first field. */
function termRowOf(field: string, draft: Draft): string | undefined {
  const [, supplier = "", key, index = "0", part] =
    /^suppliers\.(.*)\.(discounts|shipping_options)(?:\[(\d+)\](?:\.(\w+))?)?$/s.exec(field) ?? [];
  const list = termLists.find((own) => own === key);
  const row = list && rowsOf(draft, supplier, list).filter(isFilled)[Number(index)];
  if (!row) return undefined;
  return rowField(row, columnsOf[row.list].find((column) => column === part) ?? columnsOf[row.list][0]);
}

function keptOf(field: string, draft: Draft): Kept | undefined {
  const condition = /^conditions\[(\d+)\]/.exec(field);
  if (condition) return keptConditions(draft)[Number(condition[1])];
  return draft.kept.find(({ path }) => {
    const [own, marked] = [foldName(path.join(".")), foldName(field)];
    return isWithin(marked, own) || isWithin(own, marked);
  });
}

function fieldOf(problem: Problem, draft: Draft, sources: Sources): string | undefined {
  const { file, field = "" } = problem;
  const rate = rateOf(problem);
  if (rate) return rateField(rate, sources.currency);
  if (problem.remedy?.includes("destination: {country")) return "destination.country";
  if (file) return termOf(problem, sources);
  if (ownFields.includes(field)) return field;
  const unanswered = unansweredOf(problem, sources);
  if (unanswered) return unanswered;

  const [, index, quantity] = /^items\[(\d+)\](\.quantity)?/.exec(field) ?? [];
  const item = index && wantedItems(draft)[Number(index)];
  if (item) return item.id + (quantity ?? ".item");

  const [, supplier = "", term = ""] = /^suppliers\.(.*)\.(\w+)$/s.exec(field) ?? [];
  const isShown = supplier === everySupplier || sources.suppliers.some(({ name }) => name === supplier);
  if (isShown && [...terms, "quote", "cart"].includes(term)) return termField(supplier, term);

  const kept = keptOf(field, draft);
  return termRowOf(field, draft) ?? (kept && keptField(kept));
}

function catalogOf({ file = "", field = "" }: Problem, { all }: Sources): string | undefined {
  const index = !file && /^catalogs\[(\d+)\]/.exec(field)?.[1];
  if (index) return all[Number(index)]?.name;
  // A problem names an address without whatever in it could be secret.
  const named = all.find(({ name }) => name === file);
  const addressed = all.find(({ choice: { url } }) => file !== "" && url?.includes(file.replace(/[?#].*/s, "")));
  return (named ?? addressed)?.name;
}

/** The server's messages call a value by its key. These are the form's words for them. */
const spokenKeys = {
  free_shipping_over: "free-shipping threshold",
  minimum_order: "minimum order",
  price_tolerance: "allowed price rise",
  valid_for: "time to decide",
  order_at: "order time",
  postal_code: "postal code",
  times: "number to make",
};

export const spoken = (message: string) =>
  Object.entries(spokenKeys).reduce(
    (said, [key, words]) => said.replace(new RegExp(`^(The|[^"]*'s) ${key} `), `$1 ${words} `),
    message,
  );

function sayBeside(field: string, problem: Problem, sources: Sources): string {
  const { file, line, message, remedy = "" } = problem;
  if (field.endsWith(".item") && message.startsWith("No offer")) {
    return sources.suppliers.some(({ ids_only }) => ids_only)
      ? `${message} Check the id, or remove the item.`
      : nothingTicked;
  }
  if (field.endsWith(".item") && problem.field?.endsWith(".offers")) return `${message} Untick it below.`;
  if (field === "items" && message.includes("no items")) return "Name at least one thing.";
  if (field === "budget" && message.includes("no budget")) return noBudget;
  if (field === "deadline" && message.includes("no deadline")) return noDeadline;
  if (field === "deadline" && message.includes("the order time")) return `${message} Choose a later one.`;
  if (field.startsWith("rates.") && remedy.includes("rates: {")) return noRate;
  if (field.startsWith("kept.")) return `${pageWords(message)} Remove this to go on without it.`;
  if (unansweredOf(problem, sources)) {
    return `${message} ${field.endsWith(".shipping") ? "Fill in the whole address, or give the fee here." : "Give it here."}`;
  }
  if (!file) return `${spoken(pageWords(message))} ${pageRemedy(remedy) || "Change it here."}`;
  if (field === "destination.country") return `${message} Choose it here.`;
  if (/ gives (no|its) /.test(message)) return `${message} Give it here.`;
  return `${file}${line ? `, line ${line}` : ""}: ${spoken(message)} Give the right one here.`;
}

/** Puts each problem of a request beside the field or the catalog that can mend it. */
export function placeProblems(problems: Problem[], draft: Draft, sources: Sources): Marks {
  const placed = noMarks();
  for (const problem of problems) {
    const field = fieldOf(problem, draft, sources);
    const catalog = catalogOf(problem, sources);
    if (field) placed.errors[field] ??= sayBeside(field, problem, sources);
    else if (catalog) placed.catalogs.set(catalog, [...(placed.catalogs.get(catalog) ?? []), problem]);
    else placed.rest.push(`${spoken(pageWords(problem.message))} ${pageRemedy(problem.remedy)}`.trim());
  }
  return placed;
}
