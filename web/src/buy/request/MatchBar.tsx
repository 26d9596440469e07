import { type ReactNode, useRef } from "react";
import { count, number } from "../../lib/words";
import { pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { useRemember } from "../matches/remembered";
import { useModel } from "../model/model";
import { unmark } from "./marks";
import { NotRemembered } from "./OfferPicker";
import type { Proposals } from "./proposals";
import { canBeBought, type Matched, setTicked } from "./ticks";

/** Asks the model about the items that the ranking found nothing for, or about all if there are none such. */
function AskModel({ matched, model }: { matched: Matched[]; model: Proposals["model"] }) {
  if (!useModel()) return null;
  const lacking = matched.filter((one) => !canBeBought(one) && one.suggested.length === 0);
  const asked = (lacking.length > 0 ? lacking : matched).map(({ item }) => item);
  const suggestions = model.data?.items.flatMap(({ candidates }) => candidates.filter(({ by_model }) => by_model));
  return (
    <>
      <div className="row">
        <Button look="quiet" icon="bolt" busy={model.isPending} onClick={() => model.mutate(asked)}>
          Ask the model for more
        </Button>
        <span className="hint" role="status">
          {suggestions
            ? `It suggested ${count(suggestions.length, "offer")}. None counts until you tick it.`
            : `It sees ${count(asked.length, "item")} and offers' titles, on the allowance.`}
        </span>
      </div>
      <Sentences of={(model.data?.warnings ?? []).map(pageWords)} />
      <Failure error={model.error} />
    </>
  );
}

interface Props {
  matched: Matched[];
  proposals: Proposals;
  /** The control that narrows a long list. */
  children: ReactNode;
}

/** Says how the whole list stands, and confirms every likely offer at once. */
export function MatchBar({ matched, proposals: { query, model }, children }: Props) {
  const remember = useRemember();
  const status = useRef<HTMLParagraphElement>(null);
  const open = matched.filter(({ suggested }) => suggested.length > 0);
  const likely = open.reduce((sum, { suggested }) => sum + suggested.length, 0);
  const confirmAll = () => {
    unmark(...open.map(({ item }) => `${item.id}.item`));
    const tickings = open.map(({ item, candidates, suggested }) => ({
      item: item.name,
      candidates,
      offers: suggested,
    }));
    remember.mutate({ confirm: setTicked(tickings, true) });
    // The button goes once nothing is left to confirm.
    status.current?.focus();
  };
  const isUntried = matched.some(({ ticked }) => ticked.length > 0 && ticked.every(({ untried }) => untried));
  const ready = matched.filter(canBeBought).length;
  return (
    <div className="match-bar stack tight">
      <div className="row spread">
        <p ref={status} tabIndex={-1} role="status" aria-busy={query.isFetching || remember.isPending}>
          {matched.length > 0 ? (
            <>
              <strong>
                {number(ready)} of {count(matched.length, "item")}
              </strong>{" "}
              can be bought{isUntried && ", if the shops know their ids"}.
            </>
          ) : query.isFetching ? (
            "Looking for offers…"
          ) : (
            <span className="hint">Name an item, and its offers are listed under it.</span>
          )}
        </p>
        {likely > 0 && (
          <Button look="primary" icon="check" onClick={confirmAll}>
            Confirm {count(likely, "likely offer")}
          </Button>
        )}
      </div>
      {children}
      {matched.length > 0 && <AskModel matched={matched} model={model} />}
      <NotRemembered error={remember.error} />
      <Failure error={query.error}>
        <Button icon="again" onClick={() => query.refetch()}>
          Look for offers again
        </Button>
      </Failure>
    </div>
  );
}
