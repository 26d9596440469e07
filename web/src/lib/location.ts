import { useEffect } from "react";
import { useSearchParams } from "wouter";

/** Keeps a value in the address's query, so that a link or a reload keeps it too. */
export function useParam(name: string): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string) => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true, state: history.state });
  };
  return [params.get(name) ?? "", set];
}

/** Scrolls to the address's anchor once it is drawn, which is too late for the browser to do so itself. */
export function useAnchor() {
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);
}
