import { MAKEFILES, makeRules, prerequisitesOf } from '../../../lib/makefile';
import { shellQuoted } from '../../../lib/text';
import type { ProofCommand, ProofPlan } from '../schema/proof';
import { commandSteps, partsOf, type ReadFile, scriptLines, type Step } from './command-steps';
import { isStaticCheck } from './reports/chains';
import { joinPath } from './split/command-words';

/**
 * Returns the plan with each piece of work in one command only. `trees` reads the trees on which the plan will run.
 * Unless their scripts agree, the plan stays as it is, so a change cannot escape the lint by taking it out of `npm test`.
 */
export function withoutIncluded(plan: ProofPlan, trees: ReadFile[]): ProofPlan {
  const outcomes = trees.map((read) => {
    const commands = plan.commands.map((each) => withoutTargets(withoutSuites(each, plan, read), plan, read));
    const kept = withoutRepeats({ ...plan, commands: commands.filter(({ command }) => command) }, read);
    // An edited script keeps its own command, so that the report points the edit out.
    const replaced = plan.commands.filter((each) => each.kind !== 'test' && !kept.includes(each));
    return {
      kept: withDropped(kept, plan, read),
      key: JSON.stringify([kept, replaced.map((each) => stepsOf(each, read))]),
    };
  });
  const [first] = outcomes;
  return first && outcomes.every(({ key }) => key === first.key) ? { ...plan, commands: first.kept } : plan;
}

/** Names each dropped command in the one that does its work. */
function withDropped(kept: ProofCommand[], plan: ProofPlan, read: ReadFile): ProofCommand[] {
  const outerOf = (inner: ProofCommand): ProofCommand | undefined => {
    const wanted = stepsOf(inner, read).map((step) => keysOf([step]));
    const shared = (outer: ProofCommand): number =>
      wanted.filter((key) => stepsOf(outer, read).some((step) => keysOf([step]) === key)).length;
    return [...kept].sort((a, b) => shared(b) - shared(a))[0];
  };
  const dropped = plan.commands.filter(({ name }) => !kept.some((each) => each.name === name));
  return kept.map((outer) => {
    const includes = dropped.filter((inner) => outerOf(inner) === outer).map(({ name }) => name);
    return includes.length > 0 ? { ...outer, includes } : outer;
  });
}

/** Tells make to pass over the targets that are commands of their own. Each of them then passes or fails by itself. */
function withoutTargets(outer: ProofCommand, { commands, assertions }: ProofPlan, read: ReadFile): ProofCommand {
  const targetOf = ({ command }: ProofCommand): string | undefined => /^make (\w[\w./-]*)$/.exec(command)?.[1];
  const target = targetOf(outer);
  // A check shares the runs of a suite only while their commands are the same.
  if (!target || (outer.kind === 'test' && assertions.some(({ check }) => check === outer.command))) return outer;
  const rules = makeRules(MAKEFILES.map((name) => read(joinPath(outer.cwd ?? '', name))).find(Boolean) ?? '');
  const reached = prerequisitesOf(rules, target);
  const skipped = commands
    .filter(({ cwd, kind }) => cwd === outer.cwd && !(kind === 'build' && outer.kind === 'build'))
    .flatMap((inner) => targetOf(inner) ?? [])
    .filter((name) => name !== target && reached.includes(name));
  if (skipped.length === 0) return outer;
  // `-o` also passes over a target's prerequisites. Only the build is sure to have run earlier on the same tree.
  const built = commands.filter(({ kind }) => kind === 'build').map(targetOf);
  const needed = skipped
    .filter((name) => !built.includes(name))
    .flatMap((name) => rules.get(name)?.prerequisites ?? [])
    .filter((name) => !skipped.includes(name));
  if (!needed.every((name) => /^\w[\w./-]*$/.test(name))) return outer;
  return { ...outer, command: ['make', ...skipped.map((name) => `-o ${name}`), ...new Set(needed), target].join(' ') };
}

/** Takes the test suites out of a build or `check` script, since only a test command gives results by test. */
function withoutSuites(outer: ProofCommand, { commands }: ProofPlan, read: ReadFile): ProofCommand {
  if (outer.kind === 'test') return outer;
  const folder = outer.cwd ?? '';
  const suites = commands.filter(({ kind }) => kind === 'test').map((suite) => keysOf(stepsOf(suite, read)));
  const isSuite = (part: string): boolean => suites.includes(keysOf(commandSteps(part, folder, read)));
  const lines = scriptLines(outer.command, folder, read);
  const parts = (lines ?? [outer.command]).flatMap(partsOf);
  // `cd` and `export` change the meaning of the parts after them.
  if (!parts.some(isSuite) || parts.some((part) => /^(cd|export|set|source|\.) /.test(part))) return outer;
  const rest = parts.filter((part) => !isSuite(part));
  const isPlain = !lines || rest.every((part) => scriptLines(part, folder, read));
  if (isPlain) return { ...outer, command: rest.join(' && ') };
  return outer.command.startsWith('npm ')
    ? { ...outer, command: `npm exec -c ${shellQuoted(rest.join(' && '))}` }
    : outer;
}

/** Drops each command that another runs in full, at a point where no earlier failure can keep it from running. */
function withoutRepeats({ commands, assertions }: ProofPlan, read: ReadFile): ProofCommand[] {
  const includes = (outer: ProofCommand, inner: ProofCommand): boolean => {
    if (outer.isOptional && !inner.isOptional) return false;
    const [all, wanted] = [stepsOf(outer, read), stepsOf(inner, read)];
    const at = all.findIndex((_, index) => keysOf(all.slice(index, index + wanted.length)) === keysOf(wanted));
    // Only a test command goes on after a static check has failed.
    const goesOn = ({ text }: Step): boolean => outer.kind === 'test' && isStaticCheck(text);
    return wanted.length > 0 && at >= 0 && all.slice(0, at).every(goesOn);
  };
  let kept = commands;
  for (const inner of commands.filter(({ kind }) => kind !== 'test').reverse()) {
    const others = kept.filter((each) => each !== inner);
    const outers = others.filter((outer) => includes(outer, inner));
    // Any command or check may need what a build makes.
    const isNeeded =
      inner.kind === 'build' &&
      (outers.length < others.length ||
        assertions.some(({ check }) => check && !outers.some(({ command, cwd }) => command === check && !cwd)));
    if (outers.length > 0 && !isNeeded) kept = others;
  }
  return kept;
}

function stepsOf({ command, cwd = '' }: ProofCommand, read: ReadFile): Step[] {
  return commandSteps(command, cwd, read);
}

function keysOf(steps: Step[]): string {
  return JSON.stringify(steps);
}
