export const number = (n: number) => n.toLocaleString("en-US");

/** "1 offer", "2,000 offers" */
export const count = (n: number, one: string, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

const and = new Intl.ListFormat("en-GB");

/** "a, b and c", or "a, b and 7 more" past a limit. */
export function list(words: string[], most = 4): string {
  return and.format(
    words.length > most ? [...words.slice(0, most - 1), `${number(words.length - most + 1)} more`] : words,
  );
}

export const listAll = (words: string[]) => list(words, words.length);

/** "a · b", without the parts that are absent. */
export const joinFacts = (...facts: (string | false | undefined)[]) => facts.filter(Boolean).join(" · ");

export const unique = <T>(values: T[]) => [...new Set(values)];

/** "2", or "2 packs of 6" of something that comes in packs. */
export const sayQuantity = ({ quantity, units }: { quantity: number; units: number }) =>
  units > quantity ? `${count(quantity, "pack")} of ${number(units / quantity)}` : number(quantity);
