import { Link } from "wouter";
import { useCatalogs } from "../api/catalogs";
import { routes } from "../lib/routes";
import { Loaded } from "../ui/Loaded";
import { NextPage } from "../ui/NextPage";
import { Empty, Screen } from "../ui/Screen";
import { Layouts } from "./Layouts";
import { sayRevision } from "./Revisions";

export function CatalogsScreen() {
  const catalogs = useCatalogs();
  return (
    <Screen title="Catalogs" lead="The offers that you have typed, pasted or dropped, kept for next time.">
      <div className="stack">
        <Loaded query={catalogs} what="the catalogs">
          {(found) =>
            found.length === 0 ? (
              <Empty title="No catalog is kept yet">
                <Link href={routes.start}>Add some offers</Link>
              </Empty>
            ) : (
              <ul className="entries card flush">
                {found.map((catalog) => (
                  <li key={catalog.name}>
                    <Link className="entry" href={routes.catalog(catalog.name)}>
                      <span>
                        <strong>{catalog.name}</strong>
                        <span className="hint">{sayRevision(catalog)}</span>
                      </span>
                    </Link>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
        <NextPage query={catalogs} />
        <Layouts />
      </div>
    </Screen>
  );
}
