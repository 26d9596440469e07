import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { isRefusal } from "../api/refusal";
import type { Api } from "../api/types";
import { routes } from "../lib/routes";
import { Button } from "../ui/Button";
import { Loaded, Waiting } from "../ui/Loaded";
import { Failure } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { beginSignIn, finishSignIn, useSignIn } from "./flow";
import { session } from "./session";

function SignInScreen({ settings, error }: { settings: Api["SignIn"]; error: Error | null }) {
  // An account that belongs to no organisation has no session to sign out of, and the issuer would offer it again.
  const begin = useMutation({ mutationFn: () => beginSignIn(settings, isRefusal(error, "forbidden")) });
  return (
    <Screen narrow title="Sign in" lead="Rehearsals, catalogs and decisions here belong to your organisation.">
      <div className="card stack">
        <Failure error={begin.error ?? error} />
        <Button look="primary" className="more" icon="next" action={begin}>
          Continue to sign in
        </Button>
        <p className="hint">
          You can <Link href={routes.verify}>check a brief</Link> without an account.
        </p>
      </div>
    </Screen>
  );
}

/** Shows its children to whoever may see them, and asks anyone else to sign in. */
export function SignedIn({ children }: { children: ReactNode }) {
  const signedIn = session.useValue() !== null;
  const settings = useSignIn();
  if (signedIn) return children;
  return (
    <Loaded query={settings} what="Rehearsal">
      {(data) => (data.enabled ? <SignInScreen settings={data} error={null} /> : children)}
    </Loaded>
  );
}

/** Where the issuer sends the browser back to. */
export function SignInReturn() {
  const settings = useSignIn();
  const answer = new URLSearchParams(location.search);
  const finish = useQuery({
    queryKey: ["signin-return"],
    queryFn: () => finishSignIn(answer),
    enabled: answer.size > 0,
    staleTime: "static",
    retry: false,
    refetchOnWindowFocus: false,
  });
  if (answer.size === 0 || finish.data) return <Redirect to={finish.data ?? routes.start} replace />;
  if (!finish.error) return <Waiting>Signing in…</Waiting>;
  return (
    <Loaded query={settings} what="the sign-in">
      {(data) => <SignInScreen settings={data} error={finish.error} />}
    </Loaded>
  );
}
