import type { ReactNode } from "react";
import { Link } from "wouter";
import { routes } from "../lib/routes";
import { list } from "../lib/words";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { Screen } from "../ui/Screen";
import { type Permission, useMay, useMe, useSignOut } from "./me";

/** Explains why a button is not offered. */
export function Barred({ children }: { children: ReactNode }) {
  return (
    <p className="hint">
      <Icon name="lock" /> {children}
    </p>
  );
}

interface Props {
  to: Permission;
  /** What would be done: "buy a plan". */
  act: string;
  children: ReactNode;
}

/** Shows its children to those with a permission, and tells anyone else why not. */
export function Permitted({ to, act, children }: Props) {
  return useMay(to) ? children : <Barred>Your role does not let you {act}.</Barred>;
}

/** Shows its children to whoever may read, and tells anyone else how to get in. */
export function WithRole({ children }: { children: ReactNode }) {
  const signOut = useSignOut();
  return (
    <Loaded query={useMe()} what="your account">
      {({ name, groups = [], permissions, why_no_role }) =>
        permissions.includes("read") ? (
          children
        ) : (
          <Screen narrow title="You have no role here yet" lead={`You are signed in as ${name}.`}>
            <div className="card stack">
              {why_no_role && <p>{why_no_role}</p>}
              <p>
                Ask whoever runs this Rehearsal to give you one, such as member, buyer or finance-lead. Then sign in
                again.
              </p>
              {groups.length > 0 && <p className="hint">Your groups give no access: {list(groups)}.</p>}
              <Button look="primary" className="more" onClick={signOut}>
                Sign out, to sign in again
              </Button>
              <p className="hint">
                You can <Link href={routes.verify}>check a brief</Link> without a role.
              </p>
            </div>
          </Screen>
        )
      }
    </Loaded>
  );
}
