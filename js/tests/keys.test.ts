import { equal } from "node:assert/strict";
import { test } from "node:test";
import { belongsToHost, keyOf } from "../parts/keys";

const press = (key: string, more = {}) => ({
  key,
  code: "",
  shiftKey: false,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  ...more,
});

test("the notebook gets chords, Tab and Escape, and no plain key", () => {
  for (const event of [press("s", { ctrlKey: true }), press("c", { metaKey: true }), press("Tab"), press("Escape")]) {
    equal(belongsToHost(event, false), true);
  }
  for (const key of ["m", "x", "d", "Enter", "0"]) equal(belongsToHost(press(key), false), false);
});

test("Shift+Enter runs the cell, unless Shift is still down from a key of ours", () => {
  equal(belongsToHost(press("Enter", { shiftKey: true }), false), true);
  equal(belongsToHost(press("Enter", { shiftKey: true }), true), false);
});

test("letters work with Caps Lock and on other keyboards", () => {
  equal(keyOf(press("Y", { code: "KeyY" })), "y");
  equal(keyOf(press("y", { code: "KeyZ" })), "y");
  equal(keyOf(press("н", { code: "KeyY" })), "y");
  equal(keyOf(press("Enter", { code: "Enter" })), "Enter");
});
