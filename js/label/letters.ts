/** A key for each cell. */

/** The alphabet without the card's own keys: d, l, n, r, s, t, u, w and y. */
const FREE = "abcefghijkmopqvxz";

/** A name's initial where it is free, else another of its letters, else any. Null names, and those left over, get "". */
export function assignLetters(names: (string | null)[]): string[] {
  const free = new Set(FREE);
  const letters = names.map(() => "");
  const wanting = [...names.entries()].filter(([, name]) => name !== null).slice(0, FREE.length);
  for (const choices of [(name: string) => name.slice(0, 1), (name: string) => name, () => FREE]) {
    for (const [number, name] of wanting) {
      letters[number] ||= [...choices((name as string).toLowerCase())].find((letter) => free.delete(letter)) ?? "";
    }
  }
  return letters;
}
