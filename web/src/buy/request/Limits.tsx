import { currencyOptions, zoneOptions } from "../../lib/places";
import { Select, Switch } from "../../ui/Field";
import { rateField } from "./build";
import { deadlineFault } from "./checks";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { AnswerInput, DraftInput, MarkedInput } from "./Marked";
import { unmark, useErrors } from "./marks";
import { mishaps } from "./mishaps";

function OrderTime() {
  const { orderDay, orderTime } = draft.useValue();
  const errors = useErrors();
  const related = ["order_at", "deadline"];
  return (
    <Disclosure
      summary="Not ordering now?"
      needed={Boolean(orderDay || orderTime || errors.order_at || errors.order_time)}
    >
      <div className="fields wide">
        <DraftInput
          of="orderDay"
          name="order_at"
          label="Order on"
          type="date"
          hint="Leave it empty to order now"
          related={related}
        />
        <DraftInput
          of="orderTime"
          name="order_time"
          label="Order at (optional)"
          type="time"
          hint="With no time, the start of that day"
          related={related}
        />
      </div>
    </Disclosure>
  );
}

interface Props {
  currency: string;
  /** The other currencies that the request uses. */
  foreign: string[];
}

export function Limits({ currency, foreign }: Props) {
  const now = draft.useValue();
  const errors = useErrors();
  return (
    <>
      <div className="fields wide">
        <MarkedInput
          name="budget"
          label="Budget"
          hint="With shipping and tax"
          inputMode="decimal"
          value={now.budget}
          // The amount is meant in the currency on show, which must not follow the catalogs from now on.
          onChange={(budget) => edit({ budget, currency })}
        />
        <Select
          label="Currency"
          options={currencyOptions()}
          value={currency}
          onChange={(currency) => {
            unmark("budget");
            edit({ currency, ratesAsked: [] });
          }}
        />
        {foreign.map((code) => (
          <AnswerInput
            key={code}
            name={rateField(code, currency)}
            label={`What 1 ${code} costs in ${currency}`}
            hint={`Some prices are in ${code}`}
            inputMode="decimal"
          />
        ))}
      </div>
      <Switch
        label={
          <span>
            Buy extra units if that lowers the total <span className="hint">such as one more to get free shipping</span>
          </span>
        }
        on={!now.noExtraUnits}
        onChange={(on) => edit({ noExtraUnits: !on })}
      />
      <div className="fields">
        <DraftInput of="deadline" name="deadline" label="Needed by" type="date" error={deadlineFault(now)} />
        <DraftInput
          of="deadlineTime"
          name="deadline_time"
          label="Time (optional)"
          type="time"
          hint="With none, the end of that day"
          related={["deadline"]}
        />
        <Select
          label="Time zone"
          options={zoneOptions(now.timezone)}
          value={now.timezone}
          error={errors.timezone}
          onChange={(timezone) => {
            unmark("timezone", "deadline");
            edit({ timezone });
          }}
        />
      </div>
      <OrderTime />
    </>
  );
}

export function Survive() {
  const errors = useErrors();
  const { survive, twoAtOnce } = draft.useValue();
  return (
    <>
      <div className="fields wide">
        {mishaps.map(([kind, label]) => (
          <Switch
            key={kind}
            label={label}
            on={survive.includes(kind)}
            onChange={(on) => edit({ survive: on ? [...survive, kind] : survive.filter((other) => other !== kind) })}
          />
        ))}
      </div>
      <Disclosure
        summary="More options"
        needed={twoAtOnce || Boolean(errors.title || errors.price_tolerance || errors.valid_for)}
      >
        <Switch label="Also try two mishaps at once" on={twoAtOnce} onChange={(twoAtOnce) => edit({ twoAtOnce })} />
        <div className="fields">
          <DraftInput of="title" name="title" label="Title" />
          <DraftInput of="tolerance" name="price_tolerance" label="Allowed price rise" placeholder="10%" />
          <DraftInput of="validFor" name="valid_for" label="Time to decide" placeholder="15 minutes" />
        </div>
      </Disclosure>
    </>
  );
}
