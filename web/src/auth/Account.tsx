import { Button } from "../ui/Button";
import { useMe, useSignOut } from "./me";
import { session } from "./session";

export function Account() {
  const signedIn = session.useValue() !== null;
  const signOut = useSignOut();
  const me = useMe();
  if (!signedIn) return null;
  return (
    <div className="account hint">
      <span title={me.data?.name}>{me.data?.name}</span>
      <Button look="quiet" onClick={signOut}>
        Sign out
      </Button>
    </div>
  );
}
