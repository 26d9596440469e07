// Tells whether a new file is one that is kept already, and finds it a name if it is not.
import type { Api } from "../../api/types";

type Named = Pick<Api["Revision"], "name" | "former_names">;

const namesOf = ({ name, former_names = [] }: Named) => [name, ...former_names];

/** A browser saves a second download as "prices (1).csv", and that is still "prices.csv". */
const plain = (name: string) => name.toLowerCase().replace(/ ?\(\d{1,3}\)(?=\.\w+$|$)/, "");

/** Reports whether a catalog came from a file of this name. A second supplier's is kept as "Supplier - name". */
export const hasFileName = (catalog: Named, file: string) =>
  namesOf(catalog).some((name) => plain(name) === plain(file) || plain(name).endsWith(` - ${plain(file)}`));

/** Returns the name, with a number if that is needed to make it one that no catalog has or had. */
export function freeName(name: string, kept: Named[]): string {
  const taken = new Set(kept.flatMap(namesOf));
  let free = name;
  for (let n = 2; taken.has(free); n++) free = name.replace(/(\.\w+)?$/, ` (${n})$1`);
  return free;
}

/** Returns a file's SHA-256, as a revision has it. */
export async function hashOf(file: Blob): Promise<string> {
  if (file.size > 64 << 20) return ""; // It is too large to store, so it is not worth reading.
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
