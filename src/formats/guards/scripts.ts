import { isRecord, jsonOf } from './expected-output';
import { isTestPath, languageOf, nameOf } from './paths';
import { everyStatement, keyOf, statementsOf } from './statements';
import { without } from './tally';
import { quoted, type Alarm, type TextChange } from './text-change';

/** The scripts of a package.json or the targets of a Makefile, each with its commands. */
type Scripts = Map<string, string>;

const MAKEFILE = /^(GNUm|[Mm])akefile$|\.mk$/;
const CHECKER = /(^|[/_.-])(checks?|tests?|runtests|verify|validate|lint|ci|smoke|accept(ance)?|e2e)([/_.-]|$)/i;
const TEST_SCRIPT = /^((scripts?|tools|ci|\.ci|hack)\/)?(run[-_]?)?(tests?|checks?)\.\w+$/;
const RUNS = /^(node|tsx|ts-node|bun|deno|python[\d.]*|py|(ba|z|da)?sh|pwsh|ruby|perl|source|\.)$/;

/** Changes to what the commands run, and the source files among that, whose assertions count as tests do. */
export function changedScripts(changes: TextChange[], commands: string[]): { alarms: Alarm[]; checkers: Set<string> } {
  const manifests = changes.flatMap(({ path, before, after }) => {
    const isMake = MAKEFILE.test(nameOf(path));
    if (before === undefined || (!isMake && nameOf(path) !== 'package.json') || /fixture|testdata/.test(path))
      return [];
    const read = isMake ? targetsOf : scriptsOf;
    return { path, isMake, was: read(before), is: read(after ?? ''), reached: new Set<string>() };
  });
  const lines = [...commands];
  const named = new Set<string>();
  const seen = new Set<string>();
  // The list grows as it is read: each script that is reached adds its own commands.
  for (const line of lines) {
    for (const words of stepsOf(line)) {
      for (const file of filesRunBy(words)) named.add(file);
      for (const call of callsIn(words)) {
        if (seen.has(call)) continue;
        seen.add(call);
        for (const { isMake, was, is, reached } of manifests.filter((one) => one.isMake === call.startsWith('make '))) {
          const name = call.slice(call.indexOf(' ') + 1);
          const names = isMake
            ? [name]
            : name.endsWith('*') && seen.size < 200
              ? [...was.keys()].filter((one) => one.startsWith(name.replace(/\*+$/, '')))
              : [name, `pre${name}`, `post${name}`];
          // Where there was no such script there is nothing to weaken, with or without hooks.
          if (!names.some((one) => was.has(one)) || (!isMake && !name.endsWith('*') && !was.has(name))) continue;
          for (const one of names.filter((each) => !reached.has(each) && (was.has(each) || is.has(each)))) {
            reached.add(one);
            lines.push(was.get(one) ?? '');
          }
        }
      }
    }
  }
  const alarms = manifests.flatMap(({ path, isMake, was, is, reached }) =>
    [...reached].flatMap((name) => {
      const [old, now] = [was.get(name), is.get(name)];
      if (old !== undefined && now !== undefined && onlyAdds(old, now)) return [];
      const what = !isMake
        ? `the script ${quoted(name)}`
        : name.startsWith('$')
          ? `the variable ${quoted(name.slice(1))}`
          : `the target ${quoted(name || 'default')}`;
      return {
        path,
        text: `${what} ${now === undefined ? 'is gone' : old === undefined ? `is new, and runs ${quoted(now)}` : `changed from ${quoted(old)} to ${quoted(now)}`}`,
      };
    }),
  );
  // The manifest that leads to a script is not among the changes unless it changed too.
  const isIndirect = [...seen].some((call) => !manifests.some(({ isMake }) => isMake === call.startsWith('make ')));
  const isNamed = (path: string): boolean =>
    path
      .split('/')
      .slice(-8)
      .some((_, at, parts) => named.has(parts.slice(at).join('/')) && (at === 0 || CHECKER.test(path)));
  const files = changes.filter(
    ({ path, before }) =>
      before !== undefined && ((isNamed(path) && isChecker(path, before)) || (isIndirect && TEST_SCRIPT.test(path))),
  );
  return { alarms: [...alarms, ...files.flatMap(changedFile)], checkers: new Set(files.map(({ path }) => path)) };
}

export function scriptsOf(text: string): Scripts {
  const json = jsonOf(text);
  const scripts = isRecord(json) && isRecord(json.scripts) ? Object.entries(json.scripts) : [];
  return new Map(
    scripts.flatMap(([name, line]) =>
      typeof line === 'string' && !line.includes('no test specified') ? [[name, line]] : [],
    ),
  );
}

/** Prerequisites are given as calls of make, variables as targets that start with $, and the default target as ''. */
function targetsOf(text: string): Scripts {
  const steps = new Map<string, string[]>();
  const add = (name: string, step: string[]): void =>
    void steps
      .set(name, steps.get(name) ?? [])
      .get(name)
      ?.push(...step);
  let open: string[] = [];
  for (const line of text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .map((one) => one.slice(0, 2000))) {
    const [, variable, value = ''] = /^(?:export |override )?([\w.]+) *[:?+]*=(.*)/.exec(line) ?? [];
    const [, targets, needs = '', recipe] = /^([^\s:=#][^:=#]*)::?([^#;]*)(?:;(.*))?/.exec(line) ?? [];
    if (variable) add(`$${variable}`, [value.replace(/#.*/, '')]);
    else if (targets) {
      open = targets.trim().split(/\s+/).slice(0, 20);
      if (!steps.has('') && !targets.startsWith('.')) add('', [`make ${open[0]}`]);
      for (const name of open) add(name, [...(needs.match(/\S+/g) ?? []).map((need) => `make ${need}`), recipe ?? '']);
    } else if (/^\t(?!\s*@?(#|echo [^|&;>]*$))/.test(line))
      for (const name of open) add(name, [line.trim().replace(/^@/, '')]);
  }
  const ignoresErrors = steps.has('.IGNORE') ? '-' : '';
  return new Map(
    [...steps].map(([name, all]) => [name, ignoresErrors + all.filter((step) => step.trim()).join(' && ')]),
  );
}

function stepsOf(line: string): string[][] {
  return line.split(/&&|[|;\n]/).map((step) => step.replace(/['"]/g, '').match(/\S+/g) ?? []);
}

/** The scripts and targets that one step calls, as "npm test" or "make check". */
function callsIn(words: string[]): string[] {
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

function filesRunBy(words: string[]): string[] {
  const at = words.findIndex((word) => RUNS.test(nameOf(word)));
  const files = at < 0 ? words.filter((word) => !word.includes('=')).slice(0, 1) : words.slice(at + 1);
  return files.map((file) => file.replaceAll('\\', '/').replace(/^\.\//, ''));
}

/** A check may also run the very program that the mission is there to change. */
function isChecker(path: string, text: string): boolean {
  if (isTestPath(path)) return true;
  if (/(^|\/)(src|lib|app|cmd)\//.test(path)) return false;
  return CHECKER.test(path) || /^(scripts?|\.ci)\/|^(gradlew|mvnw)$|^run\.sh$/.test(path) || /\bassert\b/.test(text);
}

/** Whether every old step still runs as it did, with at most more files to test or more steps that must pass. */
function onlyAdds(old: string, now: string): boolean {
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

function changedFile({ path, before = '', after }: TextChange): Alarm[] {
  const language = languageOf(path);
  if (language && isTestPath(path)) return [];
  if (after === undefined) return [{ path, text: 'this script, which a pinned command runs, was deleted' }];
  const stepsIn = (text: string): string[] =>
    language
      ? everyStatement(statementsOf(text, language))
          .filter(({ code }) => !/^(import|from)\b|=require\(/.test(code))
          .map(({ tokens }) => keyOf(tokens))
      : text
          .split('\n')
          .map((line) => line.trim().replace(/\s+/g, ' ').replaceAll("'", '"'))
          .filter((line) => line !== '' && !line.startsWith('#'));
  const [was, is] = [stepsIn(before), stepsIn(after)];
  // In a shell the last step gives the result, so even an added one can hide a failure.
  const isSame = language ? without(was, is).length === 0 : was.join('\n') === is.join('\n');
  return isSame ? [] : [{ path, text: 'this script, which a pinned command runs, was changed' }];
}
