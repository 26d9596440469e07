// Compares two people's changes to one text, line by line.

const linesOf = (text: string) => text.trimEnd().split(/\r?\n/);

/** Returns the lines that a change took out, and those that it put in. */
export function difference(before: string, after: string) {
  const without = (text: string, other: string) => {
    const known = new Set(linesOf(other));
    return linesOf(text).filter((line) => !known.has(line));
  };
  return { removed: without(before, after), added: without(after, before) };
}

/** Returns a text with both changes, if each only rewrote lines, and no line was rewritten in two ways. */
export function combine(original: string, mine: string, theirs: string): string | undefined {
  const [base, ours, others] = [linesOf(original), linesOf(mine), linesOf(theirs)];
  // The first line may hold the headings, which say what all the others mean.
  const sameShape = (lines: string[]) => lines.length === base.length && lines[0] === base[0];
  if (!sameShape(ours) || !sameShape(others)) return undefined;
  if (base.some((line, i) => new Set([line, ours[i], others[i]]).size === 3)) return undefined;
  return base.map((line, i) => `${ours[i] === line ? others[i] : ours[i]}\r\n`).join("");
}
