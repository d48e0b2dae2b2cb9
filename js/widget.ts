/** The entry point: puts the components together. */

import { Card } from "./label/card";
import { Find } from "./pages/find";
import { History } from "./pages/history";
import { Results } from "./pages/results";
import { Setup } from "./pages/setup";
import { Charts } from "./plots/charts";
import { Kernel, type Model } from "./transport/kernel";
import { Store } from "./transport/store";
import { Banners } from "./ui/banners";
import { h } from "./ui/dom";
import { KeyHelp, listenForKeys } from "./ui/keys";
import { Summary } from "./ui/summary";
import { Tabs } from "./ui/tabs";
import { followTheme } from "./ui/theme";
import "./styles/index.css";

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const life = new AbortController();
  const store = new Store(new Kernel(model, life.signal), life.signal);
  const root = h("div", "root", { tabIndex: 0, role: "group", ariaLabel: "Table labeler" });
  const toLabel = () => {
    tabs.open("Label");
    root.focus({ preventScroll: true });
  };
  const openRow = async (position: number) => {
    if (await store.act("open", { position })) toLabel();
  };

  const card = new Card(store, () => root.focus({ preventScroll: true }));
  const charts = new Charts(store, life.signal);
  const summary = new Summary(store);
  const help = new KeyHelp();
  const tabs = new Tabs(store, {
    Label: { element: h("div", "label", {}, card.element, charts.element), refresh: () => charts.refresh() },
    History: new History(store, openRow),
    Find: new Find(store, openRow),
    Results: new Results(store, openRow, toLabel),
    "Set-up": new Setup(store, toLabel),
  });
  tabs.bar.append(help.button);
  root.append(summary.header, new Banners(store).element, tabs.bar, help.element, ...tabs.panels, summary.footer);
  el.append(root);

  store.onscreen.push(function startInSetup(screen) {
    if (screen.needsSetup && !root.dataset.stamp) tabs.open("Set-up");
    root.dataset.stamp = String(screen.stamp);
  });
  store.onstatus.push((status) => {
    root.ariaBusy = String(status.busy);
    root.classList.toggle("vsw-offline", status.silent);
  });
  listenForKeys(root, life.signal, (event) => help.press(event) || (tabs.current === "Label" && card.press(event)));
  followTheme(root, life.signal, () => charts.redraw());
  void store.refresh();
  return () => life.abort();
}

export default { render };
