import "./catalogs.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { localTime } from "../../lib/time";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Section } from "../../ui/Screen";
import { useFirst } from "../../ui/Sentences";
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

/** Lists what has been said of tables' columns, if anything has. */
export function Layouts() {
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
