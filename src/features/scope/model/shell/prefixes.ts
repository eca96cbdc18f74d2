import { shellQuoted } from '../../../../lib/text';
import { parseScript } from './syntax';
import { isKnown, setOf } from './words';

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

/** Programs whose first argument is a subcommand. */
const WITH_VERBS = setOf(`git npm pnpm yarn bun deno npx bunx cargo go dotnet pip pip3 uv uvx poetry pipenv conda docker
  podman kubectl helm terraform gh mvn gradle ./gradlew ./mvnw bundle gem composer mix swift dart flutter apt apt-get
  brew systemctl sudo doas`);
const RUNNING_VERBS = setOf('run run-script exec dlx x compose pip tool');

/** Tests whether the owner's allow list has a prefix of `words` that is at least `atLeast` words long. */
export type Allows = (words: string[], atLeast?: number) => boolean;

export function allowsOf(allowed: string[]): Allows {
  const entries = allowed.map(wordsOf).filter((entry) => entry.length > 0);
  return (words, atLeast = 1) =>
    entries.some(
      (entry) =>
        entry.length >= atLeast && entry.every((word, index) => word === (index === 0 ? nameOf(words) : words[index])),
    );
}

/** Returns the prefix that "always allow" would add for this command, or undefined if its program is unknown. */
export function prefixOf(words: string[]): string | undefined {
  const name = nameOf(words);
  if (name === '' || !isKnown(name) || name.length > 200) return undefined;
  const [, verb = '', object = ''] = words;
  const isName = (word: string): boolean => /^[\w@][\w@:./-]{0,80}$/.test(word);
  const program = /^[\w@:./+-]+$/.test(name) ? name : shellQuoted(name);
  if (/^python[\d.]*$/.test(name) && verb === '-m' && isName(object)) return `${program} -m ${object}`;
  if (!WITH_VERBS.has(name) || !isName(verb)) return program;
  return RUNNING_VERBS.has(verb) && isName(object) ? `${program} ${verb} ${object}` : `${program} ${verb}`;
}

/** Returns the program without a system folder: `/usr/bin/ls` becomes `ls`, but `./ls` is a different program. */
export function nameOf([first = '']: string[]): string {
  return first.replace(SYSTEM_FOLDER, '');
}

/**
 * Splits an allow-list entry into words. Returns none unless the entry is one simple, literal command: any other entry
 * matches only a whole line.
 */
function wordsOf(entry: string): string[] {
  const { script, isUnderstood } = parseScript(entry);
  const [only, ...others] = script;
  if (!isUnderstood || !only || others.length > 0 || only.redirections.length > 0) return [];
  const words = only.words.map((word) => word.filter((part) => typeof part === 'string'));
  if (words.some((parts, index) => parts.length !== only.words[index]?.length)) return [];
  return words.map((parts, index) => (index === 0 ? nameOf([parts.join('')]) : parts.join('')));
}
