import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { Kernel } from "../transport/kernel";
import { Store } from "../transport/store";
import { pause } from "../ui/dom";

/** A store that shows its first screen, and a kernel that replies when the test says. */
function connect(context) {
  const [sent, listeners, life] = [[], {}, new AbortController()];
  const model = {
    send: (request) => sent.push(request),
    on: (name, call) => Object.assign(listeners, { [name]: call }),
    off() {},
  };
  const store = new Store(new Kernel(model, life.signal), life.signal);
  const reply = (content, request = sent.at(-1)) => listeners["msg:custom"]({ id: request?.id, ...content }, []);
  context.after(() => life.abort());
  reply({ screen: { stamp: 7, edition: 1, layout: { form: "first" } } });
  return { store, sent, reply };
}

test("an action names the screen that it was meant for, and a second waits for the first", async (context) => {
  const { store, sent, reply } = connect(context);
  const first = store.act("undo", {});
  equal(await store.act("undo", {}), false);
  deepEqual(
    sent.map(({ stamp, edition }) => [stamp, edition]),
    [[7, 1]],
  );
  reply({ error: "Not saved", unsaved: true });
  equal(await first, false);
  deepEqual(store.status, { busy: false, silent: false, unsaved: true, error: "Not saved" });
});

test("a read asks again until it is ready", async (context) => {
  const { store, sent, reply } = connect(context);
  const read = store.read("job", {});
  reply({ result: null });
  while (sent.length < 2) await pause(10);
  reply({ result: [] });
  deepEqual(await read, []);
});

test("a read that a newer one overtook gives nothing", async (context) => {
  const { store, sent, reply } = connect(context);
  const reads = [store.read("job", {}), store.read("job", {})];
  reply({ result: "new" }, sent[1]);
  reply({ result: "old" }, sent[0]);
  deepEqual(await Promise.all(reads), [undefined, "new"]);
});

test("another view's screen is not shown with the wrong layout", (context) => {
  const { store, sent, reply } = connect(context);
  reply({ screen: { stamp: 8, edition: 2, layout: null } });
  deepEqual([store.screen.stamp, sent.at(-1).kind], [7, "screen"]);
  reply({ screen: { stamp: 8, edition: 2, layout: { form: "second" } } });
  equal(store.layout.form, "second");
});

test("no answer is taken while the kernel is silent", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { store, reply } = connect(context);
  void store.read("job", {});
  context.mock.timers.tick(5000);
  equal(await store.act("undo", {}), false);
  reply({ result: [] });
  equal(store.status.silent, false);
});
