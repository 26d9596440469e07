import "./catalogs.css";
import { type ReactNode, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { foreignCurrency } from "../../lib/money";
import { currencyOptions } from "../../lib/places";
import { Button } from "../../ui/Button";
import { Form, Input, onEnter, Select } from "../../ui/Field";
import { spellOut } from "./delivery";
import { Mistakes, mistakes, type TypedErrors } from "./mistakes";
import { fees, isBegun, type Product, type Shop, today } from "./typed";
import {
  addProduct,
  addShop,
  enterInProduct,
  enterInShop,
  removeProduct,
  removeShop,
  type Step,
  withShop,
} from "./typing";

interface ShopFieldsProps {
  shops: Shop[];
  shop: Shop;
  errors: TypedErrors;
  onChange: (shops: Shop[]) => void;
  onStep: (step: Step) => void;
}

/** The props that give a field its name and its error, and take over its Enter key. */
const field = ({ errors, onStep }: ShopFieldsProps, name: string, step: () => Step) => ({
  name,
  error: errors[name],
  enterKeyHint: "next" as const,
  onKeyDown: onEnter(() => onStep(step())),
});

function ProductFields({ product, ...props }: ShopFieldsProps & { product: Product }) {
  const { shops, shop, onChange, onStep } = props;
  const position = shop.products.indexOf(product) + 1;
  const set = (column: keyof Product, value: string) =>
    onChange(withShop(shops, { ...shop, products: shop.products.with(position - 1, { ...product, [column]: value }) }));
  const of = (column: keyof Product) => ({
    ...field(props, `${product.id}.${column}`, () => enterInProduct(shops, shop, product, column)),
    value: product[column],
    onChange: (value: string) => set(column, value),
  });
  const understood = spellOut(product.delivery, today());
  return (
    <fieldset className="product" aria-label={`Product ${position}`}>
      <Input label="Product" {...of("title")} />
      <Input label="Price" inputMode="decimal" {...of("price")} />
      <Input
        label="Arrives by"
        placeholder="Jun 11, or 3 days"
        {...of("delivery")}
        onBlur={() => understood !== product.delivery && set("delivery", understood)}
      />
      <Input label="Link (optional)" inputMode="url" {...of("url")} />
      {shop.products.length > 1 && (
        <Button
          look="quiet"
          icon="cross"
          aria-label={`Remove product ${position}`}
          onClick={() => onStep(removeProduct(shops, shop, product))}
        />
      )}
    </fieldset>
  );
}

/** Returns the currency of the first amount that was refused for being in another. */
function otherCurrency(shop: Shop, errors: TypedErrors): string | undefined {
  const amounts = [
    ...fees.map((fee) => [`${shop.id}.${fee}`, shop[fee]] as const),
    ...shop.products.map(({ id, price }) => [`${id}.price`, price] as const),
  ];
  return amounts.map(([name, text]) => errors[name] && foreignCurrency(text, shop.currency)).find(Boolean);
}

function ShopFields(props: ShopFieldsProps) {
  const { shops, shop, errors, onChange, onStep } = props;
  const of = (column: "supplier" | "tax" | (typeof fees)[number]) => ({
    ...field(props, `${shop.id}.${column}`, () => enterInShop(shops, shop, column)),
    value: shop[column],
    onChange: (value: string) => onChange(withShop(shops, { ...shop, [column]: value })),
  });
  const inCurrency = (currency: string) => withShop(shops, { ...shop, currency });
  const other = otherCurrency(shop, errors);
  return (
    <fieldset className="shop stack" aria-label={`Shop ${shops.indexOf(shop) + 1}`}>
      <div className="shop-terms">
        <Input label="Shop" {...of("supplier")} />
        <Select
          label="Prices are in"
          name={`${shop.id}.currency`}
          options={currencyOptions()}
          value={shop.currency}
          onChange={(currency) => onChange(inCurrency(currency))}
        />
        <Input label="Shipping" inputMode="decimal" placeholder="0 if free" {...of("shipping")} />
        <Input label="Free shipping over (optional)" inputMode="decimal" {...of("free_shipping_over")} />
        <Input label="Minimum order (optional)" inputMode="decimal" {...of("minimum_order")} />
        <Input label="Tax % (optional)" inputMode="decimal" placeholder="If it is extra" {...of("tax")} />
      </div>
      <div className="products">
        {shop.products.map((product) => (
          <ProductFields key={product.id} product={product} {...props} />
        ))}
      </div>
      {other && (
        <Button className="more" onClick={() => onStep({ shops: inCurrency(other), focus: `${shop.id}.currency` })}>
          All of this shop's prices are in {other}
        </Button>
      )}
      <div className="row spread">
        <Button look="quiet" icon="plus" onClick={() => onStep(addProduct(shops, shop))}>
          Another product here
        </Button>
        {(shops.length > 1 || isBegun(shop)) && (
          <Button look="quiet" onClick={() => onStep(removeShop(shops, shop))}>
            Remove this shop
          </Button>
        )}
      </div>
    </fieldset>
  );
}

interface Props {
  shops: Shop[];
  onChange: (shops: Shop[]) => void;
  /** Why the last attempt to store them failed. The form shows it if it is Mistakes. */
  error: Error | null;
  onSubmit: () => void;
  /** The buttons that end the form. */
  children: ReactNode;
}

/** Returns the mistakes that the last attempt found, without those that have been fixed since. */
function shownErrors(shops: Shop[], error: Error | null): TypedErrors {
  if (!(error instanceof Mistakes)) return {};
  if (!error.local) return error.errors;
  return Object.fromEntries(Object.entries(mistakes(shops)).filter(([field]) => error.errors[field]));
}

export function TypedForm({ shops, onChange, error, onSubmit, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  }, [error]);
  const take = (step: Step) => {
    // A new row has to exist before the next key is pressed, or that key would go to the old one.
    flushSync(() => onChange(step.shops));
    if (!step.focus) return onSubmit();
    const control = form.current?.elements.namedItem(step.focus);
    if (control instanceof HTMLElement) control.focus();
    if (control instanceof HTMLInputElement) control.select();
  };
  const errors = shownErrors(shops, error);
  return (
    <Form ref={form} onSubmit={onSubmit}>
      {shops.map((shop) => (
        <ShopFields key={shop.id} shops={shops} shop={shop} errors={errors} onChange={onChange} onStep={take} />
      ))}
      <div className="row spread">
        <Button icon="plus" onClick={() => take(addShop(shops))}>
          Another shop
        </Button>
        <div className="row">{children}</div>
      </div>
      <p className="hint">
        A shop's discount codes and faster shipping are added with the request, under Suppliers' terms.
      </p>
      <p className="hint keys">
        <kbd>Enter</kbd> goes on to the next field or product. In a blank product it starts the next shop, and in a
        blank shop it finishes.
      </p>
    </Form>
  );
}
