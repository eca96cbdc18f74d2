import { allChecks } from '../../../core/checks';
import type { CheckCommand } from '../../../core/evidence';
import { assertDefined, type Mission } from '../../../core/mission';
import type { Snapshot } from '../../../core/snapshot';
import type { StepContext } from '../../../engine/step-context';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { hashOf } from '../../../platform/store/written-files';
import { isManifest } from '../../../platform/workspace/checkout/install-inputs';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { hasPassed } from '../../proof/model/compare-runs';
import { hasRun, isFailed, isPassed } from '../../proof/model/match-tests';
import { servicesFor } from '../../proof/model/plan';
import { commandFiles } from '../../proof/run/command-files';
import type { ProofPlan } from '../../proof/schema/proof';
import { allowedHosts } from '../../scope/model/hosts';
import { narrowed, proofPlanOf } from '../model/proof-plan';
import { checkProblem, commandFor, commandProblem, isAddedByMaster, isTestFile } from '../model/rehearsal';
import { unrunTests } from '../model/unrun-tests';
import { unusableTests } from '../model/unusable-tests';
import type { ProofPlace, Rehearsal, RehearsalProblem } from '../schema/rehearsal';
import { withAllIgnoredIfBetter } from './all-ignored';
import { type Attempt, attempt } from './attempt';
import { saveIgnored } from './open-checkout';

/** Runs the plan's commands and `checks` on the starting tree, in the place where they work best. */
export async function rehearse(
  context: StepContext,
  base: Snapshot,
  signal: AbortSignal,
  checks = allChecks(context.session.mission),
): Promise<Rehearsal> {
  const { session } = context;
  const { mission } = session;
  const trees = treesOf(session.home);
  const paths = await trees.files(base);
  const hasTests = paths.some(isTestFile);
  const isNew = isNewProject(paths);
  const machine = await machineProblems(context);
  const isRunnable = ({ kind, subject }: CheckCommand): boolean =>
    kind === 'command' || mission.stage === 'approved' || !needsBusyPort(mission, subject, machine);
  const runnable = checks.filter(isRunnable);
  const attemptAt = (place: ProofPlace): Promise<Attempt> => attempt(context, { base, place }, runnable, signal);

  const inCheckout = await attemptInCheckout(await saveIgnored(context, base), attemptAt, signal);
  if ('reason' in inCheckout) {
    // The proof must not move to the owner's folder after they have approved a plan that promised a checkout.
    if (mission.stage === 'approved' && mission.validation.rehearsal?.place.kind === 'checkout')
      throw new UserError(inCheckout.reason);
    // Nothing runs among the owner's files before approval, and once the work has begun they are not the starting tree.
    if (mission.stage !== 'approved' || mission.validation.baseline)
      return {
        snapshot: base,
        digest: '',
        place: inCheckout,
        trials: [],
        tests: { passed: 0, failed: 0 },
        hasTests,
        problems: machine,
      };
  }
  const first = 'reason' in inCheckout ? await attemptAt(inCheckout) : inCheckout;
  const best = isNew ? first : await withAllIgnoredIfBetter(context, { first, paths, attemptAt }, signal);

  const { place, plan, commands } = best;
  const tree = { paths: new Set(paths), hasTests, read: await commandFiles(plan, trees, base) };
  const unrun = unrunTestsOf(mission, paths, best);
  const problems = [
    ...commands.flatMap((each) => commandProblem(mission, tree, each) ?? []),
    ...(unrun ? [unrun] : []),
    ...(first.hasFailedInstall && !isNew && (best.hasFailedInstall || plan.install === undefined)
      ? [installProblem(mission, first.plan)]
      : []),
    ...best.checks.flatMap((each) => checkProblem(mission, tree, each) ?? []),
    ...machine,
  ];
  const unusable = unusableTests(problems).map(({ subject }) => subject);
  const tests = commands.flatMap(({ command, run }) => (unusable.includes(command.name) ? [] : run.tests));
  // Development runs the same commands in its own folder, and what they write there is not its work.
  const written = [...commands, ...best.checks].flatMap(({ run }) => [...(run.rewritten ?? []), ...(run.added ?? [])]);
  if (written.length > 0) session.record({ type: 'files_churned', paths: [...new Set(written)] });
  return {
    snapshot: base,
    digest: digestOfRuns(mission, runnable),
    place,
    trials: runnable.map((trial) => trialOf(best, trial)),
    tests: { passed: tests.filter(isPassed).length, failed: tests.filter(isFailed).length },
    hasTests: hasTests || tests.some(hasRun),
    problems,
  };
}

/** Returns a hash that changes whenever a rehearsal of these checks would run something else. */
export function digestOfRuns(mission: Mission, checks: CheckCommand[]): string {
  const { commands, assertions, services } = narrowed(proofPlanOf(mission), checks);
  return hashOf(
    JSON.stringify([
      mission.plan.project.commands.install,
      commands.map((each) => ({ ...each, isOptional: undefined })),
      assertions,
      services,
      // An install that was refused a host must run again once the owner has allowed it.
      ...allowedHosts(mission),
    ]),
  );
}

/** True if the mission has yet to write what the project installs from. */
export function isNewProject(paths: string[]): boolean {
  return !paths.some((path) => isManifest(path) || isTestFile(path));
}

/** A test command that the owner wrote or Longhaul detected is taken to run the tests that matter. */
function unrunTestsOf(mission: Mission, paths: string[], { plan, checks }: Attempt): RehearsalProblem | undefined {
  const suites = plan.commands.filter(({ kind }) => kind === 'test');
  if (!suites.every(({ name }) => isAddedByMaster(mission, name))) return undefined;
  const tried = mission.plan.contract.assertions.flatMap(({ id, check }) =>
    check ? { check, run: checks.find(({ assertion }) => assertion.id === id)?.run } : [],
  );
  return unrunTests(paths, suites, tried);
}

/** Returns the folder, with the reason, if there is no checkout that works. */
async function attemptInCheckout(
  place: ProofPlace,
  attemptAt: (place: ProofPlace) => Promise<Attempt>,
  signal: AbortSignal,
): Promise<Attempt | Extract<ProofPlace, { kind: 'folder' }>> {
  if (place.kind === 'folder') return place;
  try {
    return await attemptAt(place);
  } catch (error) {
    if (!(error instanceof UserError) || signal.aborted) throw error;
    return { kind: 'folder', reason: error.message };
  }
}

function trialOf({ plan, commands, checks }: Attempt, trial: CheckCommand): Rehearsal['trials'][number] {
  const found =
    trial.kind === 'command'
      ? commands.find(({ command }) => command === commandFor(plan.commands, trial))
      : checks.find(({ assertion }) => assertion.id === trial.subject);
  const { run } = assertDefined(found, `result of ${trial.subject}`);
  return { trial, evidence: assertDefined(run.evidence, `evidence of ${trial.subject}`), passed: hasPassed(run) };
}

function installProblem({ evidence }: Mission, { install: command }: ProofPlan): RehearsalProblem {
  const failed = [...evidence.values()].findLast((each) => each.command === command && each.exitCode !== 0);
  const text = `\`${command}\` fails in a clean checkout.`;
  return { kind: 'install', subject: 'install', command, text, evidence: failed?.id };
}

/** Looks for what the checks and Acceptance will need of this machine: free ports, and a browser. */
async function machineProblems({ session: { mission, workspace } }: StepContext): Promise<RehearsalProblem[]> {
  const { contract, project } = mission.plan;
  const judged = contract.assertions.filter(({ check }) => !check);
  const needed = judged.some(({ surface }) => surface !== 'cli')
    ? project.services
    : contract.assertions.flatMap((assertion) => servicesFor(assertion, project.services));
  const problems: RehearsalProblem[] = [];
  for (const { name, port } of new Set(needed)) {
    if (port === undefined || !(await workspace.isListening(port))) continue;
    const text = `Port ${port} is in use, and the service ${name} needs it. Stop the program that listens there.`;
    problems.push({ kind: 'port', subject: name, text });
  }
  const onPages = judged.filter(({ surface }) => surface === 'ui').map(({ id }) => id);
  const browser = onPages.length > 0 ? await workspace.browser() : undefined;
  if (browser && 'missing' in browser)
    problems.push({
      kind: 'browser',
      subject: 'browser',
      text: `${someOf(onPages, 5)} cannot be tried: ${browser.missing}`,
    });
  return problems;
}

function needsBusyPort({ plan: { contract, project } }: Mission, id: string, problems: RehearsalProblem[]): boolean {
  const needed = contract.assertions.flatMap((each) => (each.id === id ? servicesFor(each, project.services) : []));
  return problems.some(({ kind, subject }) => kind === 'port' && needed.some(({ name }) => name === subject));
}
