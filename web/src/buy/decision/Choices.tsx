interface Props {
  of: { shipping_option?: string; discount_code?: string };
}

/** Says what to choose and enter at a shop's checkout, if anything. */
export function Choices({ of: { shipping_option, discount_code } }: Props) {
  if (!shipping_option && !discount_code) return null;
  return (
    <p className="choices">
      {discount_code && (
        <>
          Discount code: <code>{discount_code}</code>
        </>
      )}
      {discount_code && shipping_option && " · "}
      {shipping_option && (
        <>
          Shipping: <strong>{shipping_option}</strong>
        </>
      )}
    </p>
  );
}
