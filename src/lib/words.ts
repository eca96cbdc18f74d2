const STOP_WORDS = new Set(
  `a about also am an and any are as at be because been being both but by can could did do does each for from had has
  have he her here his how i if in into is it its just may me might must my of onto or our per shall she should so some
  such than that the their them then there these they this those to us very via was we were what when where which while
  who whose will with would you your`.split(/\s+/),
);
const CHINESE_STOP_WORDS = /我们|你们|这个|那个|一个|必须|应该|已经|以及|[的了是在和与或把被将就都也而这那吗呢]/gu;
const TOKEN = /\p{sc=Han}+|\d+(?:\.\d+)*|(?:(?!\p{sc=Han})[\p{L}\p{M}])+(?:\d+(?:\.\d+)*)?/gu;
const HAN = /^\p{sc=Han}/u;

/** Returns the content words of an English or Chinese text, for comparing it with another. */
export function wordsOf(text: string): Set<string> {
  return new Set(wordsInOrder(text));
}

/** Returns the share of their words that two texts have in common, from 0 to 1 (the Dice coefficient). */
export function likeness(a: string, b: string): number {
  const [ofA, ofB] = [wordsOf(a), wordsOf(b)];
  if (ofA.size + ofB.size === 0) return a.trim() === b.trim() ? 1 : 0;
  return (2 * [...ofA].filter((word) => ofB.has(word)).length) / (ofA.size + ofB.size);
}

/** Returns a text's stemmed content words in order. Chinese has no spaces, so it is split into overlapping pairs. */
export function wordsInOrder(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll})|(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(/\b(?:can['’]t|cannot|won['’]t)\b|n['’]t\b/g, ' not')
    .replace(/['’](?:s|re|ll|ve|d|m)\b/g, '')
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(/(?<=\p{sc=Han})[ \t]+(?=\p{sc=Han})/gu, '')
    .replace(CHINESE_STOP_WORDS, ' ');
  return (plain.match(TOKEN) ?? []).flatMap((token) => {
    if (HAN.test(token)) return pairsOf([...token]);
    return STOP_WORDS.has(token) ? [] : [stemOf(token)];
  });
}

function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => `${characters[at]}${next}`);
}

/** Strips only plural and tense endings, so that "stores", "stored" and "storing" are one word. */
function stemOf(word: string): string {
  if (!/^[a-z]{3,30}$/.test(word) || word === 'https') return word;
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=.[^isu])s$/, '')
    .replace(/^(.*[aeiouy].*?)(?:(?<!e)ed|ing)$/, '$1')
    .replace(/(?<=..)(?<!^not)e$/, '')
    .replace(/(?<=..)([^aeious])\1$/, '$1');
}
