import { MAKEFILES, makeRules, prerequisitesOf } from '../../../lib/makefile';
import { hasOnlyReferences, PLAIN_TSC } from '../../../lib/tsconfig';
import { cannotFail } from '../../scope/model/shell/cannot-fail';
import type { ProofCommand } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import { commandSteps, type ReadFile, type Step } from './command-steps';
import { hasRun } from './match-tests';
import { joinPath } from './split/command-words';

const DOES_NOTHING = /^((echo|printf)\b[^|;&<>`$\n]*[;\s]*)?(true|:|exit( 0)?)?$/;
const EVERY_WORKSPACE = /^npm .*(--workspaces|-ws)\b.*--if-present|^npm .*--if-present.*(--workspaces|-ws)\b/;

/** Says in a sentence why a command that passed has checked nothing. Returns undefined if it may have checked something. */
export function whyVoid(
  { kind, command, cwd = '' }: Pick<ProofCommand, 'kind' | 'command' | 'cwd'>,
  run: TestRun,
  read: ReadFile,
): string | undefined {
  if (run.exitCode !== 0 || run.tests.some(hasRun)) return undefined;
  const sentence = (reason: string): string => `\`${command}\` checks nothing: ${reason}.`;
  const steps = commandSteps(command, cwd, read);
  if (steps.length === 0) return sentence('its script does not exist');
  const reasons = steps.map((step) => whyStepIsVoid(step, kind, run, read));
  if (reasons.every((reason) => reason !== undefined)) return sentence([...new Set(reasons)].join(', and '));
  return run.problem?.kind === 'no_tests' ? sentence('no test ran') : undefined;
}

function whyStepIsVoid(
  { text, folder }: Step,
  kind: ProofCommand['kind'],
  { output }: TestRun,
  read: ReadFile,
): string | undefined {
  const file = (name: string): string | undefined => read(joinPath(folder, name));
  if (DOES_NOTHING.test(text)) return text ? `it only runs \`${text}\`` : 'its script is empty';
  if (kind !== 'build' && cannotFail(text)) return `\`${text}\` cannot fail`;
  if (PLAIN_TSC.test(text.replace(/^(yarn|pnpm) /, '')) && hasOnlyReferences(file('tsconfig.json') ?? ''))
    return 'tsconfig.json only refers to other projects, which `tsc` checks only with `-b`';
  if (/--pass-?with-?no-?tests/i.test(text) && /No tests? (files )?found/.test(output)) return 'no test ran';
  // Unless it is silenced, npm prints each script that it runs.
  const isSilent =
    output.trim() === '' && !/ (-s|--silent)\b/.test(text) && !/loglevel|silent/.test(file('.npmrc') ?? '');
  if (
    (EVERY_WORKSPACE.test(text) && isSilent) ||
    (/^None of the selected packages has a /m.test(output) && /^pnpm /.test(text))
  )
    return 'no package has that script';
  const target = /^make ([\w./-]+)$/.exec(text)?.[1];
  if (target === undefined) return undefined;
  const rules = makeRules(MAKEFILES.map(file).find((each) => each !== undefined) ?? '');
  const recipes = [target, ...prerequisitesOf(rules, target)].map((name) => rules.get(name)?.recipe);
  const lines = recipes.flatMap((recipe) => recipe ?? []);
  // A target with no recipe here may get one from a built-in rule or an included file.
  const isIdle = lines.length > 0 ? recipes.every(Boolean) : /Nothing to be done for/.test(output) && kind !== 'build';
  return isIdle && lines.every((line) => DOES_NOTHING.test(line)) ? 'its rule runs no program' : undefined;
}
