/** The whole page: the tabs, the notices above them and the advice below. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Card } from "../label/card";
import { Cross, classes, Popover, Problem, Scroll } from "../parts/controls";
import { NoticeLine, Offers } from "../parts/offers";
import { watchView } from "../parts/seen";
import { Tabs } from "../parts/tabs";
import { Charts } from "../plots/charts";
import { type App, AppContext, useApp, useRead } from "../transport/context";
import type { Status, Store } from "../transport/store";
import { Find } from "./find";
import { Header } from "./header";
import { Hints } from "./hints";
import { History } from "./history";
import { Results } from "./results";
import { Setup } from "./setup";
import { Why } from "./why";

/** Pixels of a new page in the window. With fewer, the user is looking at something else. */
const ENOUGH_TO_SCROLL = 250;

function Label() {
  const { guidelines, is_owner } = useApp().screen;
  return (
    <div class={classes("label", !is_owner && "of-guest")}>
      <Card />
      <div class="vsw-beside">
        {guidelines && (
          <Scroll label="Guidelines" look="guidelines">
            {guidelines}
          </Scroll>
        )}
        {is_owner && <Charts />}
      </div>
    </div>
  );
}

/** One line at most, so that the card keeps its place. */
function Notices({ error, isSilent }: { error: string; isSilent: boolean }) {
  const { store, screen } = useApp();
  const [first, ...others] = screen.notices;
  if (error) {
    return (
      <div class="vsw-line vsw-notice vsw-error" role="alert">
        <span class="vsw-grow">{error}</span>
        {!isSilent && <Cross label="Dismiss" onPress={() => store.set({ error: "" })} />}
      </div>
    );
  }
  if (!first) return null;
  return (
    <div class="vsw-line vsw-notice" role="status">
      <NoticeLine notice={first} look="grow" />
      {others.length > 0 && (
        <Popover text={`${others.length} more ▾`} look="quiet">
          {(close) =>
            others.map((notice) => <NoticeLine key={notice.text} notice={notice} look="entry" onTaken={close} />)
          }
        </Popover>
      )}
    </div>
  );
}

/** Keyed by the job, so that nothing of one is left on screen for the next. */
function Job({ status, error, tab }: { status: Status; error: string; tab: string }) {
  const { screen, openTab } = useApp();
  const { value: summary, fresh } = useRead("summary", screen.is_owner ? {} : null);
  const owners = screen.is_owner && { Hints: <Hints />, Results: <Results />, "Set-up": <Setup /> };
  return (
    <>
      <Tabs
        label="Pages"
        panels={{ Label: <Label />, History: <History />, Find: <Find />, ...owners }}
        open={tab}
        onOpen={openTab}
        beside={<Header summary={summary} unsaved={status.unsaved} />}
        below={<Notices error={error} isSilent={status.silent} />}
      />
      <div class="vsw-line vsw-advice" aria-busy={!fresh} hidden={!screen.is_owner}>
        {summary && (
          <>
            <b class={classes("state", summary.state)}>{summary.caption}</b>
            <span class="vsw-grow">{summary.advice}</span>
            <Offers offers={summary.offers} />
          </>
        )}
      </div>
    </>
  );
}

interface FrameProps {
  store: Store;
  root: HTMLElement;
  theme: string;
  /** What to say when Python does not answer. */
  silence: string;
}

export function Frame({ store, root, theme, silence }: FrameProps) {
  const [status, setStatus] = useState(store.status);
  const [tab, setTab] = useState("Label");
  const [explained, setExplained] = useState<{ position: number; threshold: number | null }>();
  useEffect(() => {
    store.onchange = setStatus;
    void store.refresh();
  }, []);
  const { screen, busy } = status;
  const error = status.silent ? silence : status.error;
  useLayoutEffect(() => {
    root.ariaBusy = String(busy);
    if (screen && !busy) root.dataset.stamp = String(screen.stamp);
  });
  // Under the code of its cell, the buttons of a new page would lie below the window's edge.
  useEffect(() => {
    const observer = watchView((_, isInView) => {
      observer.disconnect();
      if (isInView) root.scrollIntoView({ block: "nearest" });
    }, ENOUGH_TO_SCROLL);
    if (screen) observer.observe(root);
  }, [!screen]);
  if (!screen) return <Problem text={error} />;

  const focusCard = () => root.focus({ preventScroll: true });
  const openTab = (name: string) => {
    setTab(name);
    setExplained(undefined);
    if (name === "Label") focusCard();
  };
  const app: App = {
    store,
    screen,
    busy,
    theme,
    focusCard,
    openTab,
    actForCard: async (kind, parameters) => (await store.act(kind, parameters)) && openTab("Label"),
    explain: (position, threshold = null) => setExplained({ position, threshold }),
  };
  return (
    <AppContext.Provider value={app}>
      <div class="vsw-frame">
        <Job key={screen.job} status={status} error={error} tab={tab} />
        {explained && <Why key={explained.position} {...explained} onClose={() => setExplained(undefined)} />}
      </div>
    </AppContext.Provider>
  );
}
