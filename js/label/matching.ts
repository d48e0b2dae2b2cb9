/** Finding an option by a few typed letters, and a user's own words in a text. */

const plain = (text: string) => text.trim().toLowerCase();
const wordsOf = (text: string) => plain(text).split(/[^\p{L}\p{N}]+/u);

/** 0 for the very name, then 1 for its start, 2 for the starts of its words and 3 for any part; else undefined. */
export function closeness(name: string, typed: string): number | undefined {
  const parts = wordsOf(typed).filter(Boolean);
  const tests = [
    plain(name) === plain(typed),
    plain(name).startsWith(plain(typed)),
    parts.length > 0 && parts.every((part) => wordsOf(name).some((word) => word.startsWith(part))),
    plain(name).includes(plain(typed)),
  ];
  return tests.includes(true) ? tests.indexOf(true) : undefined;
}

/** The text in pieces, each with the side whose word it is, if any. A word is found in any case, from its start. */
export function highlighted(text: string, words: Record<string, string[]>): Array<[string, string | undefined]> {
  const sides = new Map(Object.entries(words).flatMap(([side, own]) => own.map((word) => [plain(word), side])));
  if (!sides.size) return [[text, undefined]];
  const escaped = [...sides.keys()]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{Script=Latin}\\p{N}])(${escaped.join("|")})`, "giu");
  return text.split(pattern).map((piece, number) => [piece, number % 2 ? sides.get(plain(piece)) : undefined]);
}
