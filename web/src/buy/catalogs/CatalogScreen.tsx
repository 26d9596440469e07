import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { api, call } from "../../api/client";
import { useMay } from "../../auth/me";
import { Permitted } from "../../auth/Permitted";
import { useParam } from "../../lib/location";
import { routes } from "../../lib/routes";
import { useDebounced } from "../../lib/useDebounced";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { Loaded, NextPage } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { Screen, Section } from "../../ui/Screen";
import { CatalogQuestions } from "./CatalogQuestions";
import { Change, useEditing } from "./Change";
import { addToRequest } from "./inRequest";
import { OfferList } from "./OfferList";
import { Reading } from "./Reading";
import { Rename } from "./Rename";
import { Revisions, sayRevision } from "./Revisions";
import { latestQuery } from "./stored";

function Offers({ name }: { name: string }) {
  const [search, setSearch] = useState("");
  const q = useDebounced(search);
  const offers = useInfiniteQuery({
    queryKey: ["catalogs", "offers", name, q],
    queryFn: ({ pageParam: from }) =>
      call(api.GET("/api/catalogs/{name}/offers", { params: { path: { name }, query: { q, from, limit: 15 } } })),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const pages = offers.data?.pages ?? [];
  return (
    <>
      <Loaded query={offers} what="the offers">
        {() => pages[0] && <Reading view={pages[0]} />}
      </Loaded>
      <CatalogQuestions choice={{ stored: name }} />
      {pages[0] && !pages[0].list && (
        <>
          <Input type="search" label="Search the offers" maxLength={200} value={search} onChange={setSearch} />
          <OfferList offers={pages.flatMap((page) => page.offers)} />
          {pages[0].offers.length === 0 && <p className="hint">No offer matches.</p>}
          <NextPage query={offers} />
        </>
      )}
    </>
  );
}

/** Brings the editor into view when it opens, and again when an edit cannot be saved. */
function useEditorInView(isShown: boolean, error: Error | null) {
  useEffect(() => {
    if (isShown || error) document.getElementById("change")?.scrollIntoView({ block: "nearest" });
  }, [isShown, error]);
}

export function CatalogScreen() {
  const [asked, setName] = useParam("name");
  const [, navigate] = useLocation();
  const catalog = useQuery(latestQuery(asked));
  // The address may hold a former name.
  const name = catalog.data?.name ?? asked;
  const formerNames = catalog.data?.former_names?.filter((former) => former !== name) ?? [];
  const [renaming, setRenaming] = useState(false);
  const editing = useEditing(name);
  useEditorInView(editing.isOpen && catalog.isSuccess, editing.saving.error);
  const choosing = useMutation({
    mutationFn: async () => {
      // The editor says why an edit cannot be saved.
      if (editing.isOpen && !(await editing.saving.mutateAsync().catch(() => false))) return;
      await addToRequest(name);
      navigate(routes.request);
    },
  });
  const renamed = (to: string) => {
    setRenaming(false);
    setName(to);
  };
  const actions = useMay("rehearse") && catalog.data && (
    <div className="row">
      <Button icon="pen" aria-expanded={renaming} onClick={() => setRenaming(!renaming)}>
        Rename
      </Button>
      {Boolean(catalog.data.offers || catalog.data.items) && (
        <Button look="primary" icon="next" action={choosing}>
          Use in a request
        </Button>
      )}
    </div>
  );
  return (
    <Screen
      title={name || "Catalog"}
      lead={catalog.data && sayRevision(catalog.data)}
      back={{ href: routes.catalogs, label: "Catalogs" }}
      aside={actions}
    >
      <Loaded query={catalog} what="the catalog">
        {(latest) => (
          <div className="stack">
            {renaming && <Rename name={name} onDone={renamed} />}
            <Failure error={choosing.error} />
            <Section card title={latest.items ? "Items" : "Offers"}>
              <Offers name={name} />
            </Section>
            <Section
              card
              id="change"
              title="Change it"
              hint="Each change makes a new revision. A report whose offers change has to be rehearsed again."
            >
              <Permitted to="rehearse" act="change a catalog">
                <Change latest={latest} editing={editing} />
              </Permitted>
            </Section>
            <Section
              card
              title="Revisions"
              hint={formerNames.length > 0 && `It used to be named ${list(formerNames)}.`}
            >
              <Revisions name={name} />
            </Section>
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
