/** What every component can reach. */

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Actions, Reads, Screen } from "../messages";
import type { Store } from "./store";

export interface App {
  store: Store;
  screen: Screen;
  busy: boolean;
  theme: string;
  openTab(name: string): void;
  /** An action whose outcome is a row to answer. */
  actForCard<Kind extends keyof Actions>(kind: Kind, parameters: Actions[Kind]): Promise<unknown>;
  /** Gives the keys back to the card. */
  focusCard(): void;
  /** Shows why a row has its label. */
  explain(position: number, threshold?: number | null): void;
}

export const AppContext = createContext<App>(undefined as never);
/** Whether the tab that a component is in can be seen. A hidden tab keeps its state, and asks for nothing. */
export const TabIsOpen = createContext(true);

export const useApp = () => useContext(AppContext);

export interface Read<Value> {
  /** The latest, which stays while a newer one is on its way. */
  value?: Value;
  error?: string;
  fresh: boolean;
}

/** A result that follows its arguments and, unless it is `frozen`, the screen. Null arguments ask for nothing. */
export function useRead<Kind extends keyof Reads>(
  kind: Kind,
  parameters: Reads[Kind]["arguments"] | null,
  { delay = 0, frozen = false } = {},
): Read<NonNullable<Reads[Kind]["result"]>> {
  const { store, screen, busy } = useApp();
  const paused = !useContext(TabIsOpen) || parameters === null || busy;
  const key = JSON.stringify([parameters, frozen || [screen.stamp, screen.revision]]);
  const [state, setState] = useState<{ key?: string; value?: NonNullable<Reads[Kind]["result"]>; error?: string }>({});
  useEffect(() => {
    if (paused || state.key === key) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      try {
        const value = await store.read(kind, parameters as Reads[Kind]["arguments"], () => wanted);
        if (value !== undefined) setState({ key, value });
      } catch (error) {
        setState(({ value }) => ({ key, value, error: (error as Error).message }));
      }
    }, delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, paused]);
  return { value: state.value, error: state.error, fresh: state.key === key };
}

/** Milliseconds to wait for the next letter before asking. */
export const TYPING = { delay: 150 };
