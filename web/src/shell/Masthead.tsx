import { Link, useLocation } from "wouter";
import { Account } from "../auth/Account";
import { useIsTeam, useMay, useMe } from "../auth/me";
import { useHasRemembered } from "../buy/matches/remembered";
import { useModel } from "../buy/model/model";
import { useEpisodes } from "../episodes/episodes";
import { routes } from "../lib/routes";
import mark from "./mark.svg";

/** Returns the navigation links, without those that this user has no use for. */
function usePlaces() {
  const team = useIsTeam();
  const reads = useMay("read");
  const barred = useMe().data !== undefined && !reads;
  const tested = Boolean(useEpisodes().data?.found.length);
  const remembers = useHasRemembered();
  const operates = useModel()?.operator ?? false;
  return [
    { href: routes.start, label: "Start", within: /^\/(request)?$/ },
    { href: routes.inbox, label: "Inbox", within: /^\/inbox$/, hidden: !(team && reads) },
    { href: routes.history, label: "History", within: /^\/runs$/, hidden: barred },
    { href: routes.catalogs, label: "Catalogs", within: /^\/catalogs?$/, hidden: barred },
    { href: routes.matches, label: "Matches", within: /^\/matches$/, hidden: !remembers },
    { href: routes.episodes, label: "Episodes", within: /^\/episodes/, hidden: !tested },
    { href: routes.allowance, label: "Allowance", within: /^\/allowance$/, hidden: !operates },
    { href: routes.verify, label: "Check a brief", within: /^\/verify$/ },
  ].filter(({ hidden }) => !hidden);
}

export function Masthead() {
  const [path] = useLocation();
  const places = usePlaces();
  return (
    <header className="masthead">
      <a className="skip button" href="#main">
        Skip to the content
      </a>
      <Link className="brand" href={routes.start}>
        <img src={mark} alt="" width={30} height={30} /> Rehearsal
      </Link>
      <nav aria-label="Main">
        {places.map(({ href, label, within }) => (
          <Link key={href} href={href} aria-current={within.test(path) ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <Account />
    </header>
  );
}
