import type { ReactNode } from "react";
import { webAddress } from "../lib/links";
import { Icon } from "./Icon";

/** Links to a shop's page if the address is a web address, and is plain text otherwise. */
export function WebLink({ href, className, children }: { href?: string; className?: string; children: ReactNode }) {
  const address = webAddress(href);
  if (!address) return children;
  return (
    <a href={address} className={className} target="_blank" rel="noopener noreferrer">
      {children} <Icon name="out" />
      <span className="unseen">(opens in a new tab)</span>
    </a>
  );
}
