/** Which classes are offered, in what order, and under which keys. */

export interface Choice {
  /** The class's number, or null for a new class with the typed name. */
  label: number | null;
  key: string;
}

/** The digits from 1 to 9. */
const KEYS = 9;

const folded = (text: string) => text.toLowerCase().replace(/\s+/g, "");
const ownKeys = (names: string[]) => names.every((name) => /^\d$/.test(name));

/** There are too many for a fixed key each, so the likeliest come first and letters filter them. */
export const isMany = (names: string[]) => names.length > KEYS && !ownKeys(names);

export function likeliestFirst(classes: unknown[], chances: number[]): number[] {
  return [...classes.keys()].sort((a, b) => (chances[b] ?? 0) - (chances[a] ?? 0));
}

/** A class that is named by a digit has that digit for its key. Where names begin with digits, digits filter. */
export function choices(names: string[], chances: number[], typed: string): Choice[] {
  if (typed.trim()) return matching(names, chances, typed).map((label) => ({ label, key: "" }));
  if (!isMany(names)) return names.map((name, label) => ({ label, key: ownKeys(names) ? name : String(label + 1) }));
  const keyed = names.some((name) => /^\d/.test(name)) ? 0 : KEYS;
  return likeliestFirst(names, chances).map((label, n) => ({ label, key: n < keyed ? String(n + 1) : "" }));
}

/** The very name, then names in which each typed word begins a word, then the others, then the offer of a new class. */
function matching(names: string[], chances: number[], typed: string): (number | null)[] {
  const wordsOf = (text: string) => text.toLowerCase().split(/[\s_\-/]+/);
  const words = wordsOf(typed);
  const rank = (label: number) => {
    const name = names[label] ?? "";
    if (folded(name) === folded(typed)) return 0;
    if (words.every((word) => wordsOf(name).some((own) => own.startsWith(word)))) return 1;
    return words.every((word) => name.toLowerCase().includes(word)) ? 2 : Infinity;
  };
  const found = likeliestFirst(names, chances).filter((label) => rank(label) < Infinity);
  found.sort((a, b) => rank(a) - rank(b));
  return found.some((label) => rank(label) === 0) ? found : [...found, null];
}
