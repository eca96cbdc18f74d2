import { nameOf } from './paths';
import { without } from './tally';

const RUNS = /^(node|tsx|ts-node|bun|deno|python[\d.]*|py|(ba|z|da)?sh|pwsh|ruby|perl|source|\.)$/;
const MAX_LENGTH = 5000;

export function stepsOf(line: string): string[][] {
  return line.split(/&&|[|;\n]/).map((step) => step.replace(/['"]/g, '').match(/\S+/g) ?? []);
}

/** The scripts and targets that one step calls, as "npm test" or "make check". */
export function callsIn(words: string[]): string[] {
  const variables = words.flatMap((word) => [...word.matchAll(/\$[({](\w+)/g)].map((match) => `make $${match[1]}`));
  const at = words.findIndex((word) => /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|g?make|\$[({]MAKE[)}])$/.test(word));
  const inline = words.flatMap((word) => (word.startsWith('npm:') ? `npm ${word.slice(4)}` : []));
  if (at < 0) return [...variables, ...inline];
  const tool = words[at] ?? '';
  const rest = words
    .slice(at + 1)
    .filter(
      (word, index, all) =>
        !/^-|=/.test(word) && !/^(-[CfwF]|--(prefix|workspace|filter|cwd|dir))$/.test(all[index - 1] ?? ''),
    );
  if (/make/i.test(tool)) return [...variables, ...(rest.length > 0 ? rest : ['']).map((name) => `make ${name}`)];
  const names = /^(run-|npm-)/.test(tool) ? rest : rest.filter((word) => !/^run(-script)?$/.test(word)).slice(0, 1);
  return [...variables, ...names.map((name) => `npm ${name === 't' ? 'test' : name}`)];
}

export function filesRunBy(words: string[]): string[] {
  const at = words.findIndex((word) => RUNS.test(nameOf(word)));
  const files = at < 0 ? words.filter((word) => !word.includes('=')).slice(0, 1) : words.slice(at + 1);
  return files.map((file) => file.replaceAll('\\', '/').replace(/^\.\//, ''));
}

/** Whether every old step still runs as it did, with at most more files to test or more steps that must pass. */
export function onlyAdds(old: string, now: string): boolean {
  if (old.length + now.length > MAX_LENGTH) return old === now;
  const split = (line: string): string[][] =>
    line.split('&&').map((step) => step.replace(/['"]/g, '').match(/\S+/g) ?? []);
  const isFile = (word: string): boolean => /^[^-!|;&<>][^|;&<>]*$/.test(word) && /[/*]|\.\w+$/.test(word);
  const steps = split(old).filter((words) => words.length > 0);
  let next = 0;
  for (const words of split(now)) {
    const was = steps[next];
    const added = was ? without(words, was) : words;
    const lastFlag = was?.findLast((word) => word.startsWith('-')) ?? '';
    const mayWiden = was?.slice(1).some(isFile) && !/ignore|exclude|deselect|skip/i.test(lastFlag);
    if (was && without(was, words).length === 0 && (added.length === 0 || (mayWiden && added.every(isFile)))) next++;
    else if (words.some((word) => /[|;&]|^(exit|exec|trap)$/.test(word))) return false;
    else if (was && !/^(make|npm|pnpm|yarn|npx|tsc|eslint|prettier)$/.test(words[0] ?? '')) return false;
  }
  return next === steps.length;
}
