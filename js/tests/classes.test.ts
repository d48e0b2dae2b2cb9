import assert from "node:assert/strict";
import { test } from "node:test";
import { choices, isMany } from "../label/classes/choices";

const MANY = ["card_lost", "card", "discard", "top_up", "refund", "fee", "pin", "rate", "limit", "other"];
const CHANCES = [0.2, 0.01, 0.3, 0.4, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01];
const labels = (typed: string) => choices(MANY, CHANCES, typed).map(({ label }) => label);

test("a few classes keep their keys, whatever the chances", () => {
  assert.deepEqual(choices(["a", "b"], [0.1, 0.9], ""), [
    { label: 0, key: "1" },
    { label: 1, key: "2" },
  ]);
});

test("digits are their own keys", () => {
  const digits = [..."9876543210"];
  assert.equal(isMany(digits), false);
  assert.equal(
    choices(digits, [], "")
      .map(({ key }) => key)
      .join(""),
    "9876543210",
  );
});

test("of many, the nine likeliest get the keys", () => {
  assert.deepEqual(labels("").slice(0, 3), [3, 2, 0]);
  assert.equal(
    choices(MANY, CHANCES, "")
      .map(({ key }) => key)
      .join(""),
    "123456789",
  );
});

test("typing puts the very name first, and offers a new class only if there is none", () => {
  assert.deepEqual(labels(" CARD"), [1, 0, 2]);
  assert.deepEqual(labels("lo ca"), [0, null]);
  assert.deepEqual(labels("sales"), [null]);
});
