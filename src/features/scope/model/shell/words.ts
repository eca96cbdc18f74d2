/** In an expanded word, stands for text that is known only when the command runs. */
export const UNKNOWN = '\uE000';

/** Stands for process ids that were looked up, and so may be anybody's. */
export const FOUND_PROCESSES = '\uE001';

export const ASSIGNMENT = /^([A-Za-z_]\w*)\+?=/;

export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN) && !word.includes(FOUND_PROCESSES);
}

/** `/usr/bin/git` and `Git.exe` are both `git`. */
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

/** Whether the word is one of these short options, alone or in a cluster, or a long one, perhaps abbreviated. */
export function isOption(word: string, letters: string, names: string[] = []): boolean {
  if (!word.startsWith('--')) return word.startsWith('-') && [...letters].some((letter) => word.includes(letter));
  const [given = ''] = word.slice(2).split('=', 1);
  return given !== '' && names.some((name) => name.startsWith(given));
}

export function setOf(names: string): Set<string> {
  return new Set(names.trim().split(/\s+/));
}
