import { useEffect } from "react";
import { cache } from "../api/cache";
import { openApi } from "../api/client";
import { reachable } from "../api/connection";

/** Says that the server is unreachable, polls it, and loads everything again once it is back. */
export function ServerAway() {
  const away = !reachable.useValue();
  useEffect(() => {
    if (!away) return;
    const timer = setInterval(() => openApi.GET("/api/health").catch(() => undefined), 1000);
    return () => {
      clearInterval(timer);
      if (reachable.get()) void cache.invalidateQueries();
    };
  }, [away]);
  if (!away) return null;
  return (
    <p className="away" role="alert">
      The server is not answering. Nothing here is lost, and the page will carry on when it is back.
    </p>
  );
}
