import { likeness, wordsInOrder } from '../../../lib/words';

const REPEAT_SIMILARITY = 0.8;
const MATCH_SIMILARITY = 0.6;

/** Tokens that change a sentence's meaning: paths and names, numbers, signs, single letters and negations. */
const DECISIVE =
  /[\w-]+(?:[./_][\w-]+)+|-*\d+|--?[a-z][\w-]*|[<>=!]=|[<>+%$]|(?<![\w'’])[b-hj-z]\b|n['’]t\b|\b(?:not?|never|none|neither|nor|nothing|without|cannot|only|unless|except|or|before|after|zero|one|two|three|four|five|six|seven|eight|nine|ten|twice)\b|[不没无非未别勿禁仅只零两二三四五六七八九十百千万]/g;

/** Whether `text` says all that `other` does, and little else. False in doubt: a duplicate beats a lost note. */
export function repeats(text: string, other: string): boolean {
  if (decisiveIn(text) !== decisiveIn(other) || likeness(text, other) < REPEAT_SIMILARITY) return false;
  const words = wordsInOrder(text);
  let at = 0;
  return wordsInOrder(other).every((word) => (at = words.indexOf(word, at) + 1) > 0);
}

function decisiveIn(text: string): string {
  const found = text.normalize('NFKC').toLowerCase().match(DECISIVE) ?? [];
  return found.map((word) => word.replace(/^(n['’]t|cannot)$/, 'not')).join(' ');
}

/** Finds the note that `words` refers to: by exact text, then substring, then similarity. Undefined if ambiguous. */
export function findNote<Note extends { text: string }>(notes: Note[], words: string): Note | undefined {
  const exact = notes.find(({ text }) => text === words);
  const [holding, ...others] = notes.filter(({ text }) => text.toLowerCase().includes(words.toLowerCase()));
  if (exact || holding) return exact ?? (others.length === 0 ? holding : undefined);
  const [best, next] = notes
    .filter(({ text }) => decisiveIn(text) === decisiveIn(words))
    .map((note) => ({ note, share: likeness(note.text, words) }))
    .sort((a, b) => b.share - a.share);
  return best && best.share >= MATCH_SIMILARITY && best.share !== next?.share ? best.note : undefined;
}
