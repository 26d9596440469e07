import type { Api } from "../../api/types";
import { type Draft, newItem } from "../request/draft";

/** Returns what a model's draft changes in the form. What the sentence does not give stays as it was. */
export function filled({ title, items, budget, deadline, timezone, country }: Api["Draft"]): Partial<Draft> {
  const [amount, currency] = budget?.split(" ") ?? [];
  const [day, time = ""] = deadline?.split(" ") ?? [];
  return {
    title: title ?? "",
    items: items.map(({ item, quantity }) => newItem(item, String(quantity))),
    ...(amount && { budget: amount, currency }),
    ...(day && { deadline: day, deadlineTime: time, timezone }),
    ...(country && { country }),
  };
}
