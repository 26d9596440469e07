/** Splits a text so that each odd part is a citation, such as "line 12". */
const partsOf = (text: string) => text.split(/\b(line \d+)\b/i);
const lineOf = (citation: string) => Number(citation.split(" ")[1]);

export const citedLines = (text: string) => partsOf(text).flatMap((part, i) => (i % 2 === 1 ? lineOf(part) : []));

/** Shows a text, with a link from each journal line that it cites to that step, if there is one. */
export function Cited({ text, steps }: { text: string; steps: { line: number }[] }) {
  return partsOf(text).map((part, i) =>
    i % 2 === 1 && steps.some(({ line }) => line === lineOf(part)) ? (
      <a key={i} href={`#step-${lineOf(part)}`}>
        {part}
      </a>
    ) : (
      part
    ),
  );
}
