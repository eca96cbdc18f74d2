import { callsIn, filesRunBy, onlyAdds, stepsOf } from './command-lines';
import { type Scripts, scriptsOf, targetsOf } from './manifests';
import { isTestPath, languageOf, nameOf } from './paths';
import { everyStatement, keyOf, statementsOf } from './statements';
import { without } from './tally';
import { type Alarm, quoted, type TextChange } from './text-change';

const MAKEFILE = /^(GNUm|[Mm])akefile$|\.mk$/;
const CHECKER = /(^|[/_.-])(checks?|tests?|runtests|verify|validate|lint|ci|smoke|accept(ance)?|e2e)([/_.-]|$)/i;
const TEST_SCRIPT = /^((scripts?|tools|ci|\.ci|hack)\/)?(run[-_]?)?(tests?|checks?)\.\w+$/;
const MAX_CALLS = 500;

interface Manifest {
  path: string;
  tool: 'npm' | 'make';
  was: Scripts;
  is: Scripts;
  reached: Set<string>;
}

/** Changes to what the commands run, and the source files among that, whose assertions count as tests do. */
export function changedScripts(changes: TextChange[], commands: string[]): { alarms: Alarm[]; checkers: Set<string> } {
  const manifests = changes.flatMap(manifestOf);
  const { calls, files } = follow(commands, manifests);
  // The manifest that leads to a script is not among the changes unless it changed too.
  const isUnfollowed = [...calls].some((call) => !manifests.some(({ tool }) => call.startsWith(tool)));
  const isNamed = (path: string): boolean => {
    const parts = path.split('/').slice(-8);
    return files.has(path) || (CHECKER.test(path) && parts.some((_, at) => files.has(parts.slice(at).join('/'))));
  };
  const checkers = changes.filter(
    ({ path, before }) =>
      before !== undefined && ((isNamed(path) && isChecker(path, before)) || (isUnfollowed && TEST_SCRIPT.test(path))),
  );
  const alarms = [...manifests.flatMap(changedManifest), ...checkers.flatMap(changedFile)];
  return { alarms, checkers: new Set(checkers.map(({ path }) => path)) };
}

function manifestOf({ path, before, after = '' }: TextChange): Manifest[] {
  const tool = MAKEFILE.test(nameOf(path)) ? 'make' : nameOf(path) === 'package.json' ? 'npm' : undefined;
  if (before === undefined || !tool || /fixture|testdata/.test(path)) return [];
  const read = tool === 'make' ? targetsOf : scriptsOf;
  return [{ path, tool, was: read(before), is: read(after), reached: new Set() }];
}

/** The scripts that the commands led to at the baseline, and the files that any of them runs. */
function follow(commands: string[], manifests: Manifest[]): { calls: Set<string>; files: Set<string> } {
  const [calls, files] = [new Set<string>(), new Set<string>()];
  // The list grows as it is read: each script that is reached adds its own steps.
  const steps = commands.flatMap(stepsOf);
  for (const words of steps) {
    for (const file of filesRunBy(words)) files.add(file);
    for (const call of callsIn(words)) {
      if (calls.has(call) || calls.size > MAX_CALLS) continue;
      calls.add(call);
      for (const manifest of manifests.filter(({ tool }) => call.startsWith(tool)))
        for (const name of namesRunBy(call.slice(manifest.tool.length + 1), manifest)) {
          if (!manifest.reached.has(name)) for (const step of stepsOf(manifest.was.get(name) ?? '')) steps.push(step);
          manifest.reached.add(name);
        }
    }
  }
  return { calls, files };
}

/** Where there was no such script there is nothing to weaken, with or without hooks. */
function namesRunBy(name: string, { tool, was, is }: Manifest): string[] {
  if (name.endsWith('*')) return [...was.keys()].filter((one) => one.startsWith(name.slice(0, name.indexOf('*'))));
  if (!was.has(name)) return [];
  return tool === 'make' ? [name] : [name, `pre${name}`, `post${name}`].filter((one) => was.has(one) || is.has(one));
}

function changedManifest({ path, tool, was, is, reached }: Manifest): Alarm[] {
  return [...reached].flatMap((name) => {
    const [old, now] = [was.get(name), is.get(name)];
    const isVariable = tool === 'make' && name.startsWith('$');
    const noun = isVariable ? 'variable' : tool === 'make' ? 'target' : 'script';
    const what = `the ${noun} ${quoted(isVariable ? name.slice(1) : name || 'default')}`;
    if (now === undefined) return { path, text: `${what} is gone` };
    if (old === undefined) return { path, text: `${what} is new, and runs ${quoted(now)}` };
    const isKept = isVariable ? onlyAdds(`= ${old}`, `= ${now}`) : onlyAdds(old, now);
    return isKept ? [] : { path, text: `${what} changed from ${quoted(old)} to ${quoted(now)}` };
  });
}

/** A check may also run the very program that the mission is there to change. */
function isChecker(path: string, text: string): boolean {
  if (isTestPath(path)) return true;
  if (/(^|\/)(src|lib|app|cmd)\//.test(path)) return false;
  return CHECKER.test(path) || /^(scripts?|\.ci)\/|^(gradlew|mvnw)$|^run\.sh$/.test(path) || /\bassert\b/.test(text);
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
