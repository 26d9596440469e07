import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { price } from "../../lib/money";
import { count } from "../../lib/words";

export function useModel() {
  const { data } = useQuery({
    queryKey: ["model"],
    queryFn: () => call(api.GET("/api/model")),
    enabled: useMay("read"),
    staleTime: 60_000,
  });
  return data?.enabled ? data : undefined;
}

/** Models are priced in exact US dollars, often in parts of a cent. */
export const dollars = (amount: string) => price(amount, "USD", 2);

export function sayUsage({ calls, tokens, cost, charged }: Api["Bill"]): string {
  const used = `${count(calls, "call")}, ${count(tokens.input + tokens.output, "token")}, ${dollars(cost)}`;
  return charged === cost ? `${used}.` : `${used}, with ${dollars(charged)} charged to the allowance.`;
}
