import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Api } from "../api/types";
import { signOut, useSignIn } from "./flow";
import { session } from "./session";

export type Permission = Api["Me"]["permissions"][number];

/** Whether people sign in here, and so may be more than one. */
export const useIsTeam = () => useSignIn().data?.enabled === true;

/** Whoever is using the page. It asks nothing for somebody who has yet to sign in. */
export function useMe() {
  const signedIn = session.useValue() !== null;
  const alone = useSignIn().data?.enabled === false;
  return useQuery({
    queryKey: ["me"],
    queryFn: () => call(api.GET("/api/me")),
    enabled: signedIn || alone,
    staleTime: 60_000,
  });
}

/** Whether to offer an action. The server checks again on every command. */
export const useMay = (permission: Permission) => useMe().data?.permissions.includes(permission) ?? false;

/**
 * Returns the sign-out function. Somebody without access keeps their link, to try it with another account or a role.
 */
export function useSignOut() {
  const settings = useSignIn().data;
  const wasLetIn = useMay("read");
  return () => signOut(settings ?? { enabled: true }, !wasLetIn);
}
