import { nameOf } from '../../../../lib/paths';

const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|(ba|z|da)?sh|pwsh|ruby|perl|php|lua|source|\.)$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/;
/** Options of an interpreter after which come a program's text or a module's name, and no script. */
const NO_SCRIPT = /^(-[cemp]|--(eval|print|check))$/;
const TAKES_A_MODULE = /^(-r|--(require|import|loader))$/;

/** Splits a command line into its simple commands, each as its words without quotes. It expands nothing. */
export function stepsOf(line: string): string[][] {
  return line
    .split(/&&|\$\(|[|;\n()`]/)
    .map((step) => step.replace(/['"]/g, '').match(/\S+/g) ?? [])
    .filter((words) => words.length > 0);
}

/** Returns the names of the package scripts that a command line may call. */
export function scriptsCalledBy(line: string): string[] {
  return stepsOf(line).flatMap((words) => {
    const at = words.findIndex((word) => SCRIPT_RUNNER.test(word));
    const rest = at < 0 ? [] : words.slice(at + 1);
    const end = rest.indexOf('--');
    return (end < 0 ? rest : rest.slice(0, end)).map((word) => (word === 't' ? 'test' : word));
  });
}

/** Returns the files that a command line runs as programs, relative to the repository. `cwd` is where it starts. */
export function filesRunBy(line: string, cwd = ''): string[] {
  let folder = cwd;
  return stepsOf(line).flatMap((words) => {
    if (words[0] !== 'cd') return programsOf(words).map((file) => joinPath(folder, file));
    folder = joinPath(folder, words[1] ?? '');
    return [];
  });
}

function programsOf(words: string[]): string[] {
  const at = words.findIndex((word) => INTERPRETER.test(nameOf(word)));
  const program = words.find((word) => !word.includes('='));
  // In `grep node README.md` the interpreter's name is only an argument.
  const isWrapped = /^(env|exec|time|timeout|npx|uv|poetry|bundle|cross-env|c8|nyc)$/.test(program ?? '');
  if (at < 0 || (words[at] !== program && !isWrapped)) return program?.includes('/') ? [program] : [];
  const files: string[] = [];
  for (const [index, word] of words.slice(at + 1).entries()) {
    if (NO_SCRIPT.test(word) && !/sh$/.test(words[at] ?? '')) break;
    if (word.startsWith('-') || word === 'run') continue;
    files.push(word);
    if (!TAKES_A_MODULE.test(words[at + index] ?? '')) break;
  }
  return files;
}

export function joinPath(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

export const folderOf = (path: string): string => joinPath(path, '..');
