import { useMutation } from "@tanstack/react-query";
import { type MouseEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useLocation } from "wouter";
import { cache } from "../../api/cache";
import { useAnchor } from "../../lib/location";
import { routes } from "../../lib/routes";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Icon } from "../../ui/Icon";
import { Section } from "../../ui/Screen";
import { chosenLists, leaveListOut, useChosenLists } from "../catalogs/inRequest";
import { nameOf } from "../catalogs/stored";
import { draft, newDraft } from "../request/draft";
import { ChosenCatalog, KeptCatalogs, ListCard } from "./Chosen";
import { DropFiles, WaitingFiles } from "./DropFiles";
import { AddShop, PasteTable, TypeOffers, useAdding } from "./EntryForms";
import { begunEntries, clearEntries, shopAddress } from "./entries";
import { filesRead, leaveFileOut, waitingFiles } from "./files";

function clear() {
  for (const { name } of chosenLists()) leaveListOut(name);
  for (const dropped of waitingFiles()) leaveFileOut(dropped);
  clearEntries();
  draft.set(newDraft());
}

function StartAfresh() {
  return (
    <Confirm quiet opener="Start afresh">
      {(cancel) => (
        <>
          <p>This clears the request and whatever is typed here. Stored catalogs and earlier rehearsals are kept.</p>
          <div className="row">
            <Button onClick={clear}>Clear it</Button>
            <Button look="quiet" onClick={cancel}>
              Keep it
            </Button>
          </div>
        </>
      )}
    </Confirm>
  );
}

const ways = [
  { way: "type", icon: "pen", label: "Type what you see" },
  { way: "files", icon: "up", label: "Drop files" },
  { way: "paste", icon: "table", label: "Paste a table" },
  { way: "shop", icon: "shop", label: "A shop's address" },
] as const;

type Way = (typeof ways)[number]["way"];

/** The screen opens on whatever was left half done. */
function firstWay(): Way | undefined {
  const fresh = draft.get().catalogs.length === 0 ? "type" : undefined;
  return begunEntries()[0] ?? (shopAddress.get().text ? "shop" : fresh);
}

/** Brings the list into view when it grows, since it may lie below the form that added to it. */
function useReveal(length: number) {
  const end = useRef<HTMLDivElement>(null);
  const before = useRef(length);
  useEffect(() => {
    const first = document.querySelector(".awaited") ?? end.current;
    if (length > before.current) first?.scrollIntoView({ block: "nearest" });
    before.current = length;
  }, [length]);
  return end;
}

/** Moves the focus to the first element that fits, once React has drawn what has just changed. */
async function focusFirst(selector: string): Promise<boolean> {
  await new Promise((resolve) => setTimeout(resolve));
  const found = document.querySelector<HTMLElement>(selector);
  found?.focus();
  return found !== null;
}

/** Waits for answers that are still being saved. It is called from a mutation, which counts as one. */
async function otherChangesSaved() {
  while (cache.isMutating() > 1) await new Promise((resolve) => setTimeout(resolve, 25));
}

export function OwnOffers() {
  const [, navigate] = useLocation();
  const { catalogs } = draft.useValue();
  const lists = useChosenLists();
  const [way, setWay] = useState(firstWay);
  const adding = useAdding();
  const end = useReveal(catalogs.length + lists.length);
  useAnchor();

  // "Next" adds whatever has been entered. It goes on only if all of that worked, and nothing waits for an answer.
  const next = useMutation({
    mutationFn: async () => {
      await otherChangesSaved();
      for (const entry of begunEntries()) {
        if (await adding[entry].add()) continue;
        flushSync(() => setWay(entry));
        return focusFirst("#own [aria-invalid], #own .code, #own [inputmode=url]:not([name])");
      }
      await filesRead();
      const held = await focusFirst(".awaited");
      if (!held) navigate(routes.request);
      return held;
    },
  });
  const goOn = (event: MouseEvent) => {
    event.preventDefault();
    if (!next.isPending) next.mutate();
  };
  const typed = () => {
    setWay(undefined);
    return focusFirst(".onward a");
  };
  const instead = (other: Way) => {
    setWay(other);
    return focusFirst("#own input");
  };
  return (
    <>
      <Section
        id="own"
        title="Or rehearse your own purchase"
        hint="First, what is on offer? Mix as many ways as you like."
      >
        <div className="card stack">
          <div className="ways">
            {ways.map((option) => (
              <Button
                key={option.way}
                icon={option.icon}
                aria-pressed={option.way === way}
                onClick={() => setWay(option.way)}
              >
                {option.label}
              </Button>
            ))}
          </div>
          {way === "type" && <TypeOffers adding={adding.type} onAdded={typed} />}
          {way === "files" && <DropFiles />}
          {way === "paste" && <PasteTable adding={adding.paste} />}
          {way === "shop" && <AddShop adding={adding.shop} onInstead={instead} />}
        </div>
        <WaitingFiles />
        <KeptCatalogs />
      </Section>
      {lists.length > 0 && (
        <Section title="What you need" hint={catalogs.length === 0 && "Now add the offers to choose from."}>
          {lists.map((list) => (
            <ListCard key={list.name} list={list} />
          ))}
        </Section>
      )}
      {catalogs.length > 0 && (
        <Section title="Offers for this request">
          {catalogs.map((choice) => (
            <ChosenCatalog key={nameOf(choice)} choice={choice} />
          ))}
          <div ref={end} className="row onward">
            <a className="button primary large" href={routes.request} onClick={goOn}>
              Next: what you need {next.isPending ? <span className="spinner" /> : <Icon name="next" />}
            </a>
            <StartAfresh />
          </div>
        </Section>
      )}
    </>
  );
}
