import { useItems } from "../../api/cache";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { save } from "../../lib/links";
import { localTime } from "../../lib/time";
import { count } from "../../lib/words";
import { Paged } from "../../ui/Loaded";
import { DownloadButton } from "../decision/Downloads";
import { catalogFile } from "./stored";

export const sayRevision = ({ revision, offers, items, by, at }: Api["Revision"]) =>
  `Revision ${revision}: ${items ? `a list of ${count(items, "item")}` : count(offers, "offer")}, stored by ${by}, ${localTime(at)}`;

/** A renamed catalog's file keeps the ending that it came with, so that a spreadsheet still opens it. */
function downloadName({ name, former_names = [] }: Api["Revision"]): string {
  const ending = /\.\w{1,5}$/.exec(former_names[0] ?? "")?.[0] ?? "";
  return name.endsWith(ending) ? name : name + ending;
}

export function Revisions({ name }: { name: string }) {
  const revisions = useItems(["catalogs", "revisions", name], (after) =>
    call(api.GET("/api/catalogs/{name}/revisions", { params: { path: { name }, query: { after, limit: 10 } } })),
  );
  return (
    <Paged query={revisions} what="the revisions">
      {(found) => (
        <ul className="bill revisions">
          {found.map((one) => (
            <li key={one.revision}>
              {sayRevision(one)}
              <DownloadButton
                label="Download"
                fetchAndSave={async () => save(await catalogFile(name, one.revision), downloadName(one))}
              />
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
