/** The entry point on the server: the same page, over a socket that connects again when it is lost. */

import { loadPlotlyWith, type Plotly } from "./plots/plotly";
import type { Model } from "./transport/kernel";
import { mount } from "./widget";

const SILENCE =
  "The server cannot be reached. Every answer in the count above is saved, and the page goes on when it is back.";
const RETRY = 1000;

const events = new EventTarget();
const emit = (name: string, ...values: unknown[]) => events.dispatchEvent(new CustomEvent(name, { detail: values }));
const address = (path: string) => new URL(path + location.search, location.href).href;
let socket: WebSocket;

function connect(onopen: () => void): void {
  socket = new WebSocket(address("socket").replace(/^http/, "ws"));
  socket.onopen = onopen;
  socket.onmessage = ({ data }) => emit("msg:custom", JSON.parse(data), []);
  socket.onclose = () => {
    emit("comm:close");
    setTimeout(connect, RETRY, started ? () => emit("msg:custom", { changed: true }, []) : onopen);
  };
}

const model: Model = {
  send(request) {
    if (socket.readyState !== WebSocket.OPEN) throw new Error("There is no connection.");
    socket.send(JSON.stringify(request));
  },
  on: (name, listener) =>
    events.addEventListener(name, (event) => listener(...((event as CustomEvent).detail as never[]))),
  off() {},
};

const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.body.classList.toggle("dark", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();

// A script of the server's own, where a notebook's page gets it from the kernel.
const plotly = () =>
  new Promise<Plotly>((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: address("plotly.js") });
    script.onload = () => resolve((globalThis as never as { Plotly: Plotly }).Plotly);
    document.head.append(script);
  });
loadPlotlyWith(plotly);

let started = false;
connect(() => {
  started = true;
  mount({ model, el: document.querySelector("main") as HTMLElement, silence: SILENCE });
  document.querySelector<HTMLElement>(".vsw-root")?.focus();
});
