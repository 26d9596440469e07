import "./catalogs.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Entries, Entry } from "../../ui/Entries";
import { Paged } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { Empty, Screen, Section } from "../../ui/Screen";
import { useFirst } from "../../ui/Sentences";
import { sayRevision } from "./Revisions";
import { useCatalogs } from "./stored";
import { forgetLayout, useLayouts } from "./tables";

/** Every preview lists the meanings with their labels, whatever its table. */
const useMeanings = (enabled: boolean) =>
  useQuery({
    queryKey: ["meanings"],
    queryFn: async () => (await call(api.POST("/api/tables/preview", { body: { text: "item,price" } }))).meanings,
    staleTime: Number.POSITIVE_INFINITY,
    enabled,
  }).data;

function Layout({ layout, meanings = [] }: { layout: Api["RememberedLayout"]; meanings?: Api["Meaning"][] }) {
  const forgetting = useMutation({ mutationFn: () => forgetLayout(layout.id) });
  const title = `${layout.kind === "list" ? "Lists" : "Catalogs"} headed ${list(layout.headings.filter(Boolean), 6)}`;
  const answers = Object.entries(layout.columns).map(
    ([key, meaning]) => `${key}: ${meanings.find(({ name }) => name === meaning)?.label ?? meaning}`,
  );
  return (
    <li>
      <span>
        <strong>{title}</strong>
        <span>{answers.join(" · ")}</span>
        <span className="hint">
          Said by {layout.by}, {localTime(layout.at)}
        </span>
      </span>
      {useMay("rehearse") && (
        <Button look="quiet" icon="cross" aria-label={`Forget: ${title}`} action={forgetting}>
          Forget
        </Button>
      )}
      <Failure error={forgetting.error} />
    </li>
  );
}

function Layouts() {
  const { data: layouts = [], error } = useLayouts();
  const meanings = useMeanings(layouts.length > 0);
  const [shown, more] = useFirst(layouts, 10);
  if (layouts.length === 0) return <Failure error={error} />;
  return (
    <Section
      card
      title="Remembered columns"
      hint="Each answer serves every file with the same headings. Forget one, and such a file is asked about again."
    >
      <ul className="bill layouts">
        {shown.map((layout) => (
          <Layout key={layout.id} layout={layout} meanings={meanings?.[layout.kind]} />
        ))}
      </ul>
      {more}
    </Section>
  );
}

const empty = (
  <Empty title="No catalog is kept yet">
    <Link href={routes.start}>Add some offers</Link>
  </Empty>
);

export function CatalogsScreen() {
  const catalogs = useCatalogs();
  return (
    <Screen title="Catalogs" lead="The offers that you have typed, pasted or dropped, kept for next time.">
      <div className="stack">
        <Paged query={catalogs} what="the catalogs" empty={empty}>
          {(found) => (
            <Entries>
              {found.map((catalog) => (
                <Entry
                  key={catalog.name}
                  href={routes.catalog(catalog.name)}
                  title={catalog.name}
                  hint={sayRevision(catalog)}
                />
              ))}
            </Entries>
          )}
        </Paged>
        <Layouts />
      </div>
    </Screen>
  );
}
