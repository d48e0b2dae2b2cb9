import assert from "node:assert/strict";
import { test } from "node:test";
import { pointed, regrouped } from "../label/draft";
import { assignLetters } from "../label/letters";
import { closeness, highlighted } from "../label/matching";

test("pointing adds a reason, joins the one before, or takes the cell back", () => {
  const because = pointed(pointed(pointed([], "a", false), "b", false), "c", true);
  assert.deepEqual(because, [["a"], ["b", "c"]]);
  assert.deepEqual(pointed(because, "a", false), [["b", "c"]]);
  assert.deepEqual(regrouped(because), [["a", "b", "c"]]);
  assert.deepEqual(regrouped(regrouped(because)), [["a"], ["b"], ["c"]]);
});

test("a cell gets its initial if that is free, and never one of the card's own keys", () => {
  assert.deepEqual(assignLetters(["price", "pages", "size"]), ["p", "a", "i"]);
});

test("the very name comes before a longer one", () => {
  const ranks = ["card", "card_arrival", "lost card", "discard", "cash"].map((name) => closeness(name, "Card"));
  assert.deepEqual(ranks, [0, 1, 2, 3, undefined]);
  assert.equal(closeness("card_arrival", "ca ar"), 2);
});

test("a user's words are marked in any case, and are never taken for a pattern", () => {
  const pieces = highlighted("Trials of C++ in retrial", { for: ["trial"], against: ["c++", ".*"] });
  assert.deepEqual(
    pieces.filter(([, side]) => side),
    [
      ["Trial", "for"],
      ["C++", "against"],
    ],
  );
  assert.equal(pieces.map(([text]) => text).join(""), "Trials of C++ in retrial");
});
