import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../label/draft";
import { assignLetters } from "../label/letters";

test("each cell is a reason of its own, unless it is joined to the one before", () => {
  const draft = new Draft();
  draft.point(4, true);
  draft.point(1, false);
  draft.point(2, true);
  deepEqual(draft.because, [[4], [1, 2]]);
  equal(draft.together, false);
});

test("pointing again takes a cell back, and leaves no empty reason", () => {
  const draft = new Draft();
  for (const column of [0, 1, 0]) draft.point(column, false);
  deepEqual(draft.because, [[1]]);
  draft.point(1, true);
  draft.together = true;
  deepEqual(draft.because, []);
});

test("only together joins every cell, and parts them again", () => {
  const draft = new Draft();
  for (const column of [3, 5]) draft.point(column, false);
  draft.together = true;
  deepEqual(draft.because, [[3, 5]]);
  draft.together = false;
  deepEqual(draft.because, [[3], [5]]);
});

test("a toggle set to unsure hides the guess", () => {
  const draft = new Draft();
  draft.own.set(0, null).set(2, false);
  deepEqual(draft.over([true, true, true]), [null, true, false]);
});

test("a cell gets its initial before another cell can borrow it", () => {
  deepEqual(assignLetters(["drive", "Income", null, "price", "価格"]), ["v", "i", "", "p", "a"]);
});

test("no two cells share a letter, and none takes a key of the card", () => {
  const letters = assignLetters(Array.from({ length: 40 }, (_, n) => `sundry tw l ${n}`)).filter(Boolean);
  equal(new Set(letters).size, letters.length);
  equal(/[dlnrstuy]/.test(letters.join("")), false);
});

test("an earlier answer's reasons start out pointed at, and a change to them is noticed", () => {
  const earlier = [[1, 2]];
  const draft = new Draft(earlier);
  deepEqual([draft.pointed, draft.repointed], [[1, 2], false]);
  draft.point(3, true);
  deepEqual([earlier, draft.repointed], [[[1, 2]], true]);
});
