/** In an expanded word, stands for text that is known only when the command runs. */
export const UNKNOWN = '\uE000';

/** In an expanded word, stands for process ids from a search such as `pgrep`, which may belong to anyone. */
export const FOUND_PROCESSES = '\uE001';

export const ASSIGNMENT = /^([A-Za-z_]\w*)\+?=/;

export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN) && !word.includes(FOUND_PROCESSES);
}

/** Returns the bare program name: `/usr/bin/git` and `Git.exe` are both `git`. */
export function programOf([first = '']: string[]): string {
  const name = first.slice(Math.max(first.lastIndexOf('/'), first.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.exe$/, '');
}

/** The index of the first word from `start` that is neither an option nor the value of one in `valued`. */
export function afterOptions(words: string[], start: number, valued: string[] = []): number {
  let index = start;
  for (let word = words[index]; word?.startsWith('-'); word = words[index]) {
    if (word === '--') return index + 1;
    index += valued.includes(word) ? 2 : 1;
  }
  return index;
}

/**
 * True if `word` has one of the short options in `letters`, or is one of the long options in `names` or a prefix of it.
 */
export function isOption(word: string, letters: string, names: string[] = []): boolean {
  if (!word.startsWith('--')) return word.startsWith('-') && [...letters].some((letter) => word.includes(letter));
  const [given = ''] = word.slice(2).split('=', 1);
  return given !== '' && names.some((name) => name.startsWith(given));
}

export function setOf(names: string): Set<string> {
  return new Set(names.trim().split(/\s+/));
}
