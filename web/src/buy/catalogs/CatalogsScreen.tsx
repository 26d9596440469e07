import { Link } from "wouter";
import { routes } from "../../lib/routes";
import { Entries, Entry } from "../../ui/Entries";
import { Paged } from "../../ui/NextPage";
import { Empty, Screen } from "../../ui/Screen";
import { Layouts } from "./Layouts";
import { sayRevision } from "./Revisions";
import { useCatalogs } from "./stored";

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
