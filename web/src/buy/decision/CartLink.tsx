import type { Api } from "../../api/types";
import { webAddress } from "../../lib/links";
import { WebLink } from "../../ui/WebLink";

interface Props {
  cart?: Api["CartLink"];
  supplier: string;
  /** There is a better link beside it. */
  minor?: boolean;
}

/** LazyDisclosure a shop's cart with a whole order in it. */
export function CartLink({ cart, supplier, minor }: Props) {
  if (!cart || !webAddress(cart.url)) return null;
  return (
    <div className="row">
      <WebLink href={cart.url} className={minor ? "button" : "button primary"}>
        Open the cart at {supplier}
      </WebLink>
      <span className="hint">
        {minor && "For when that link has lapsed. "}
        {cart.code_to_enter
          ? `It has every line. Enter the code ${cart.code_to_enter} at the checkout.`
          : "It has this whole order in it. Check the total before you pay."}
      </span>
    </div>
  );
}
