// Upgrades the draft and the typed shops that a tab stored in version 1 of their formats.

import { storedInTab } from "../../lib/store";
import { newShop, type Shop } from "../catalogs/typed";
import { type Draft, draft, newDraft, termField } from "../request/draft";
import { typedShops } from "./entries";

type FirstDraft = Pick<Draft, "answers" | "deadline" | "budget" | "currency"> & {
  items: { id: string; name: string; quantity: string; anyOf: string[] }[];
  postalCode: string;
};

interface FirstTyping {
  currency: string;
  shops: Pick<Shop, "id" | "supplier" | "shipping" | "tax" | "products">[];
}

function upgradedDraft({ items, answers, deadline, postalCode, ...same }: FirstDraft): Draft {
  const [day = "", time = ""] = deadline.split("T");
  const upgradedField = (field: string) => {
    const [, supplier, term = ""] = /^suppliers\.(.*)\.(\w+)$/s.exec(field) ?? [];
    return supplier ? termField(supplier, term) : field;
  };
  const given = Object.entries(answers).map(([field, value]) => [upgradedField(field), value]);
  return {
    ...newDraft(),
    ...same,
    // The keys that were ticked become the item's other names, so that those offers start out ticked.
    items: items.map(({ id, name, quantity, anyOf }) => {
      const item = name.trim() || anyOf[0];
      return { id, quantity, name: item ?? "", listed: item ? { item, any_of: anyOf } : undefined };
    }),
    answers: { ...Object.fromEntries(given), "destination.postal_code": postalCode },
    deadline: day,
    deadlineTime: time,
  };
}

/** Returns what was stored under a key, and removes it, so that it is taken over only once. */
function take<T>(key: string): T | undefined {
  const stored = storedInTab<T>(key);
  if (stored) sessionStorage.removeItem(key);
  return stored;
}

/** Takes over whatever the tab holds in the first formats. */
export function upgradeTab() {
  const first = take<FirstDraft>("rehearsal.draft/1");
  if (first) draft.set(upgradedDraft(first));
  const typing = take<FirstTyping>("rehearsal.typing/1");
  if (typing) typedShops.set(typing.shops.map((shop) => ({ ...newShop(typing.currency), ...shop })));
}
