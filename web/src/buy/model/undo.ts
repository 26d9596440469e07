import { foldName } from "../matches/offer";
import { type Draft, type DraftItem, isBlank, newItem } from "../request/draft";

/** Fields that are read together. A retyped amount keeps the currency that it was typed in. */
const together = [["title"], ["budget", "currency"], ["deadline", "deadlineTime", "timezone"], ["country"]] as const;

/** Brings back the earlier items, beside whichever the person has added or changed since. */
function undoneItems(before: DraftItem[], filled: DraftItem[], now: DraftItem[]): DraftItem[] {
  const isAsFilled = (item: DraftItem) =>
    filled.some(
      ({ id, name, quantity }) => id === item.id && name === item.name && quantity === item.quantity && !item.optional,
    );
  const later = now.filter((item) => !isBlank(item) && !isAsFilled(item));
  const isReplaced = ({ name, source }: DraftItem) =>
    later.some((item) => foldName(item.name) === foldName(name) || (source !== undefined && item.source === source));
  const items = [...before.filter((item) => !isBlank(item) && !isReplaced(item)), ...later];
  return items.length > 0 ? items : [newItem()];
}

/** Returns the change that takes back what a model filled in, and nothing that the person has typed since. */
export function undone(before: Draft, filled: Draft, now: Draft): Partial<Draft> {
  const fields = together.filter((group) => group.every((field) => now[field] === filled[field])).flat();
  return {
    ...Object.fromEntries(fields.map((field) => [field, before[field]])),
    items: undoneItems(before.items, filled.items, now.items),
  };
}
