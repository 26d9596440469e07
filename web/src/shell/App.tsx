import "./shell.css";
import { useEffect, useRef } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { InboxScreen } from "../approval/InboxScreen";
import { WithRole } from "../auth/Permitted";
import { SignedIn, SignInReturn } from "../auth/SignInScreen";
import { CatalogScreen } from "../buy/catalogs/CatalogScreen";
import { CatalogsScreen } from "../buy/catalogs/CatalogsScreen";
import { CellScreen } from "../buy/cells/CellScreen";
import { CellsScreen } from "../buy/cells/CellsScreen";
import { BriefScreen } from "../buy/decision/BriefScreen";
import { MatchesScreen } from "../buy/matches/MatchesScreen";
import { AllowanceScreen } from "../buy/model/AllowanceScreen";
import { ReceiptsScreen } from "../buy/purchase/ReceiptsScreen";
import { RequestScreen } from "../buy/request/RequestScreen";
import { StartScreen } from "../buy/start/StartScreen";
import { VerifyScreen } from "../buy/verify/VerifyScreen";
import { EpisodeScreen } from "../episodes/EpisodeScreen";
import { EpisodesScreen } from "../episodes/EpisodesScreen";
import { HistoryScreen } from "../history/HistoryScreen";
import { routes } from "../lib/routes";
import { Screen } from "../ui/Screen";
import { Boundary } from "./Boundary";
import { RunScreen, stepControl } from "./kinds";
import { Masthead } from "./Masthead";
import { ServerAway } from "./ServerAway";

function Screens() {
  return (
    <Switch>
      <Route path={routes.start} component={StartScreen} />
      <Route path={routes.history}>
        <HistoryScreen stepControl={stepControl} />
      </Route>
      <Route path={routes.request} component={RequestScreen} />
      <Route path={routes.catalogs} component={CatalogsScreen} />
      <Route path={routes.matches} component={MatchesScreen} />
      <Route path={routes.inbox}>
        <InboxScreen stepControl={stepControl} />
      </Route>
      <Route path={routes.allowance} component={AllowanceScreen} />
      <Route path={routes.episodes} component={EpisodesScreen} />
      <Route path="/episodes/:id">{({ id }) => <EpisodeScreen id={id} />}</Route>
      <Route path="/runs/:run/receipts">{({ run }) => <ReceiptsScreen run={run} />}</Route>
      <Route path="/catalog" component={CatalogScreen} />
      <Route path="/runs/:run">{({ run }) => <RunScreen id={run} />}</Route>
      <Route path="/runs/:run/brief">{({ run }) => <BriefScreen run={run} />}</Route>
      <Route path="/runs/:run/cell">{({ run }) => <CellScreen run={run} />}</Route>
      <Route path="/runs/:run/cells">{({ run }) => <CellsScreen run={run} />}</Route>
      <Route>
        <Screen title="There is no such page" lead={<Link href={routes.start}>Go to the start</Link>} narrow />
      </Route>
    </Switch>
  );
}

/** Moves the focus and scrolls to the top on a new screen, as a browser does. Going back keeps the scroll position. */
function useFocusOnNavigation(path: string) {
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current !== path) {
      main.current?.focus({ preventScroll: true });
      if (!history.state?.seen && !location.hash) scrollTo(0, 0);
    }
    shown.current = path;
    history.replaceState({ seen: true }, "");
  }, [path]);
  return main;
}

export function App() {
  const [path] = useLocation();
  const main = useFocusOnNavigation(path);
  return (
    <>
      <ServerAway />
      <Masthead />
      <main id="main" ref={main} tabIndex={-1}>
        <Boundary key={path}>
          <Switch>
            <Route path={routes.verify} component={VerifyScreen} />
            <Route path={routes.signIn} component={SignInReturn} />
            <Route>
              <SignedIn>
                <WithRole>
                  <Screens />
                </WithRole>
              </SignedIn>
            </Route>
          </Switch>
        </Boundary>
      </main>
    </>
  );
}
