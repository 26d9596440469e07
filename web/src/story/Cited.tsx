/** Splits a verdict so that each odd part is a citation, such as "line 12". */
const partsOf = (text: string) => text.split(/\b(line \d+)\b/i);
const lineOf = (citation: string) => Number(citation.split(" ")[1]);

/** Returns the journal lines that a verdict cites. */
export const citedLines = (text: string) => partsOf(text).flatMap((part, i) => (i % 2 === 1 ? lineOf(part) : []));

/** Shows a verdict, with a link from each line that it cites to that step of the story, if the story has it. */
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
