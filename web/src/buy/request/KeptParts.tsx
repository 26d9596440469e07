import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Screen";
import { isTree } from "./build";
import { draft, edit, everySupplier, type Kept } from "./draft";
import { unmark, useErrors } from "./marks";
import { mishaps } from "./mishaps";
import { keptField } from "./problems";

const spaced = (key: string) => key.replaceAll("_", " ");

function sayValue(value: unknown): string {
  if (Array.isArray(value)) return list(value.map(sayValue), 12);
  if (!isTree(value)) return String(value);
  return Object.entries(value)
    .map(([key, part]) => `${spaced(key)} ${sayValue(part)}`)
    .join(", ");
}

function sayCondition(condition: unknown): string {
  const { kind, id: _, ...details } = isTree(condition) ? condition : { kind: condition, id: "" };
  const what = mishaps.find(([own]) => own === kind)?.[1] ?? spaced(String(kind));
  // The switches' words give the usual size, and a condition may give its own.
  const sized = "by" in details || "to" in details ? what.replace(/ by 25%$/, "").replace("a day late", "late") : what;
  return [`A plan must survive: ${sized}`, sayValue(details)].filter(Boolean).join("; ");
}

function sayKept({ path, value }: Kept): string {
  const [key = "", name = "", ...term] = path;
  if (key === "conditions") return sayCondition(value);
  if (key === "plans") return `Only these suppliers are tried, each by itself: ${sayValue(value)}`;
  if (key === "catalogs") return `What the columns of ${name} mean: ${sayValue(value)}`;
  if (key === "stress") return "No mishap is tried but those that a plan must survive";
  if (key !== "suppliers") return `The ${spaced(path.join("'s "))}: ${sayValue(value)}`;
  return `${name === everySupplier ? "Every supplier" : name}'s ${spaced(term.join(" "))}: ${sayValue(value)}`;
}

/** Shows the parts of a reopened request that the form has no control for. They apply until they are removed. */
export function KeptParts() {
  const { kept } = draft.useValue();
  const errors = useErrors();
  if (kept.length === 0) return null;
  const remove = (part: Kept) => {
    unmark(keptField(part));
    edit({ kept: kept.filter((other) => keptField(other) !== keptField(part)) });
  };
  return (
    <Section
      card
      title="Also in this request"
      hint="These come from the earlier request, and apply until you remove them."
    >
      <ul className="divided">
        {[...new Map(kept.map((part) => [keptField(part), part]))].map(([field, part]) => (
          <li key={field} className="kept" tabIndex={-1} data-marked={errors[field] ? "" : undefined}>
            <div>
              <p>{sayKept(part)}</p>
              {errors[field] && <p className="error">{errors[field]}</p>}
            </div>
            <Button look="quiet" icon="cross" aria-label={`Remove: ${sayKept(part)}`} onClick={() => remove(part)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
