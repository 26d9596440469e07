import type { Problem } from "../../api/types";
import { createStore } from "../../lib/store";

/** What is wrong, by the name of the field that it stands beside. An item's fields begin with its id. */
export type Errors = Partial<Record<string, string>>;

/** Everything that the last attempt to rehearse found wrong, by where it is shown. */
export interface Marks {
  errors: Errors;
  /** The problems of each catalog, by its name. */
  catalogs: Map<string, Problem[]>;
  /** Those that concern no one field or catalog. */
  rest: string[];
}

export const noMarks = (): Marks => ({ errors: {}, catalogs: new Map(), rest: [] });

export const marks = createStore(noMarks());

export const useErrors = () => marks.useValue().errors;

/** Takes the marks off fields that have been changed. The next attempt says whether that mended them. */
export function unmark(...fields: string[]) {
  const before = marks.get();
  if (!fields.some((field) => before.errors[field])) return;
  const errors = Object.fromEntries(Object.entries(before.errors).filter(([field]) => !fields.includes(field)));
  marks.set({ ...before, errors });
}

export function unmarkCatalog(name: string) {
  const catalogs = new Map(marks.get().catalogs);
  if (catalogs.delete(name)) marks.set({ ...marks.get(), catalogs });
}
