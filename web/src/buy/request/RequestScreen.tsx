import "./request.css";
import { Link } from "wouter";
import { Permitted } from "../../auth/Permitted";
import { useParam } from "../../lib/location";
import { routes } from "../../lib/routes";
import { count, unique } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Field";
import { Failure, Notice } from "../../ui/Notice";
import { Empty, Screen, Section } from "../../ui/Screen";
import { Sentences } from "../../ui/Sentences";
import { foldName } from "../matches/offer";
import { useModel } from "../model/model";
import { SentenceBox } from "../model/SentenceBox";
import { Unfinished } from "../start/Unfinished";
import { Address } from "./Address";
import { rateField } from "./build";
import { draft, edit } from "./draft";
import { Items } from "./Items";
import { KeptParts } from "./KeptParts";
import { Limits, Survive } from "./Limits";
import { marks } from "./marks";
import { useProposals } from "./proposals";
import { withKeptCheckouts } from "./quoting";
import { Reopen, Reopened } from "./Reopen";
import { SourceList } from "./SourceList";
import { currenciesOf, type Sources, useSources } from "./sources";
import { Terms } from "./Terms";
import { type Matched, matchedItems } from "./ticks";
import { useSubmit } from "./useSubmit";
import { WhoIsTold } from "./WhoIsTold";

/** Returns the currencies of the ticked offers. Only those need a rate. */
function currenciesInUse(matched: Matched[], { suppliers }: Sources): string[] {
  const ofSupplier = (wanted: string) => suppliers.find(({ name }) => foldName(name) === foldName(wanted))?.currencies;
  return matched.flatMap(({ ticked }) => ticked.flatMap((offer) => offer.currency || ofSupplier(offer.supplier) || []));
}

/** Counts the marked fields and catalogs, and lists the problems that belong to none. */
function ProblemCount({ onShow }: { onShow: () => void }) {
  const { errors, catalogs, rest } = marks.useValue();
  const marked = Object.keys(errors).length + catalogs.size;
  if (marked + rest.length === 0) return null;
  return (
    <Notice tone="bad" title={`${count(marked + rest.length, "thing")} to mend first.`}>
      <Sentences of={rest} />
      <div className="row">
        {marked > 0 && <Button onClick={onShow}>Go to the first</Button>}
        {rest.length > 0 && (
          <Link className="button" href={routes.start}>
            Change the offers
          </Link>
        )}
      </div>
    </Notice>
  );
}

function RequestForm() {
  const now = draft.useValue();
  const sources = useSources(now);
  const proposals = useProposals(now, sources);
  const matched = matchedItems(now, proposals.candidates, sources.known);
  // A rate that has been typed goes into the request, so it stays on show even if nothing needs it now.
  const typed = currenciesOf(sources.suppliers).filter((code) => now.answers[rateField(code, sources.currency)]);
  const foreign = unique([...currenciesInUse(matched, sources), ...now.ratesAsked, ...typed]).filter(
    (code) => code !== sources.currency,
  );
  const model = useModel();
  const { form, submit, focusFirst, busy, failure } = useSubmit(sources, { matched, rated: foreign });
  return (
    <form ref={form} className="stack" noValidate onSubmit={submit}>
      <SentenceBox />
      <Section card title="What you need" hint="Only the offers that are ticked can be bought. Ticks are remembered.">
        <Items sources={sources} proposals={proposals} matched={matched} />
      </Section>
      <Section card title="For how much, and by when">
        <Limits currency={sources.currency} foreign={foreign.sort()} />
        <Address sources={sources} />
      </Section>
      {sources.all.length > 0 && (
        <Section card title="Catalogs">
          <SourceList sources={sources.all} />
        </Section>
      )}
      <Section
        card
        title="Suppliers' terms"
        hint="Open a supplier to add its discount codes and faster shipping. What you give here counts in place of what a catalog says."
      >
        <Terms sources={sources} />
      </Section>
      <Section
        card
        title="What a plan must survive"
        hint="A plan is recommended only if it still works when these happen. We try the other mishaps too, and tell you how they went."
      >
        <Survive />
      </Section>
      <KeptParts />
      <Failure error={failure} />
      <ProblemCount onShow={focusFirst} />
      {model && (
        <Checkbox on={!now.noModel} onChange={(on) => edit({ noModel: !on })}>
          Have the model propose a plan too. It sees the items and their offers.
        </Checkbox>
      )}
      <WhoIsTold sources={sources} />
      <div className="row">
        <Button type="submit" look="primary" className="large" icon="next" busy={busy || sources.reading}>
          Rehearse
        </Button>
        <span className="hint">Nothing will be ordered.</span>
      </div>
    </form>
  );
}

function Drafted() {
  const now = draft.useValue();
  return (
    <div className="stack">
      <Reopened />
      <Unfinished />
      {now.catalogs.length + withKeptCheckouts([], now).length > 0 ? (
        <RequestForm />
      ) : (
        <Empty title="There are no offers to choose from yet">
          <Link href={routes.start}>Add some first</Link>
        </Empty>
      )}
    </div>
  );
}

export function RequestScreen() {
  const [from, setFrom] = useParam("from");
  return (
    <Screen narrow title="Your request" back={{ href: routes.start, label: "The offers" }}>
      <Permitted to="rehearse" act="start a rehearsal">
        {from ? <Reopen key={from} run={from} onDone={() => setFrom("")} /> : <Drafted />}
      </Permitted>
    </Screen>
  );
}
