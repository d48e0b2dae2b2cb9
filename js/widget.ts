/** The entry point: puts the components together. */

import { Card } from "./label/card";
import { ClassForm } from "./label/classes/form";
import { MatchForm } from "./label/match";
import { Find } from "./pages/find";
import { History } from "./pages/history";
import { Results } from "./pages/results";
import { Setup } from "./pages/setup";
import { Charts } from "./plots/charts";
import { Kernel, type Model } from "./transport/kernel";
import { Store } from "./transport/store";
import { Banners } from "./ui/banners";
import { h } from "./ui/dom";
import { keyHelp } from "./ui/help";
import { jobMenu } from "./ui/job";
import { holdingFocus, listenForKeys } from "./ui/keys";
import { Offers } from "./ui/offers";
import { Summary } from "./ui/summary";
import { Tabs } from "./ui/tabs";
import { followTheme } from "./ui/theme";
import "./styles/index.css";

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const life = new AbortController();
  const root = h("div", "root", { tabIndex: 0, role: "group", ariaLabel: "Table labeler" });
  const store = new Store(new Kernel(model, life.signal), life.signal, (change) => holdingFocus(root, change));
  const toTab = (name: string) => {
    tabs.open(name);
    root.focus({ preventScroll: true });
  };
  const toLabel = () => toTab("Label");
  const openRow = async (position: number) => {
    if (await store.act("open", { position })) toLabel();
  };

  const offers = new Offers(store, toTab);
  const card = new Card(store, offers, {
    match: (host, layout) => new MatchForm(host, layout),
    classes: (host, layout) => new ClassForm(host, layout),
  });
  const charts = new Charts(store, life.signal);
  const summary = new Summary(store, offers);
  const help = keyHelp(store, () => card.keys);
  const label = h("div", "label", {}, card.element, h("div", "beside", {}, charts.element));
  const tabs = new Tabs(store, {
    Label: { element: label, refresh: () => charts.refresh() },
    History: new History(store, openRow),
    Find: new Find(store, openRow),
    Results: new Results(store, openRow, toLabel),
    "Set-up": new Setup(store, toLabel),
  });
  tabs.bar.append(summary.header, h("span", "menus", {}, jobMenu(store, offers), help.element));
  root.append(h("div", "frame", {}, tabs.bar, new Banners(store, offers).element, ...tabs.panels, summary.footer));
  el.append(root);

  store.onscreen.push((screen) => {
    root.dataset.stamp = String(screen.stamp);
  });
  store.onstatus.push((status) => {
    root.ariaBusy = String(status.busy);
    root.classList.toggle("vsw-offline", status.silent);
  });
  listenForKeys(root, store, (key, event) => {
    if (key === "?") help.toggle();
    else if (tabs.current === "Label") card.press(key, event);
  });
  followTheme(root, life.signal, () => charts.redraw());
  void store.refresh();
  return () => life.abort();
}

export default { render };
