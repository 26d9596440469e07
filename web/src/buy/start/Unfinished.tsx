import "./start.css";
import { Link } from "wouter";
import { routes } from "../../lib/routes";
import { list, unique } from "../../lib/words";
import { Notice } from "../../ui/Notice";
import { useChosenLists } from "../catalogs/inRequest";
import { nameOf } from "../catalogs/stored";
import { draft } from "../request/draft";
import { useBegunEntries } from "./entries";
import { useWaitingFiles } from "./files";
import { FaultyLines, Leftovers } from "./ListProblems";
import { UnsavedEdit } from "./UnsavedEdit";

const entryNames = { type: "the shops that you typed", paste: "the table that you pasted", shop: "a shop's address" };

/** Lists what was begun on the start screen and never added, for somebody who came here without pressing "Next". */
export function Unfinished() {
  const lists = useChosenLists();
  const { catalogs, items } = draft.useValue();
  const names = [...catalogs.map(nameOf), ...lists.map(({ name }) => name)];
  const left = [
    ...useBegunEntries().map((entry) => entryNames[entry]),
    ...useWaitingFiles().map(({ file }) => file.name),
    ...lists.filter(({ inQuestion }) => inQuestion).map(({ name }) => `an answer about the columns of ${name}`),
  ];
  return (
    <>
      {left.length > 0 && (
        <Notice tone="warn" title={`This request is still without ${list(left)}.`}>
          <Link href={`${routes.start}#own`}>Go back and finish</Link>
        </Notice>
      )}
      {names.map((name) => (
        <UnsavedEdit key={name} name={name} />
      ))}
      {lists.map((one) => (
        <FaultyLines key={one.name} list={one} />
      ))}
      {unique(items.flatMap(({ missingFrom }) => missingFrom ?? [])).map((name) => (
        <Leftovers key={name} name={name} />
      ))}
    </>
  );
}
