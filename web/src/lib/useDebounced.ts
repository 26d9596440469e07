import { useEffect, useState } from "react";

/** Returns text once typing has paused, so that a search is not made for every key. */
export function useDebounced(text: string, pauseMs = 200): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return settled;
}
