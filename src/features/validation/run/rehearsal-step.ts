import { allChecks } from '../../../core/checks';
import type { CheckCommand } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { excerpt } from '../../../lib/text';
import { outputOf } from '../../../platform/store/evidence-files';
import { detectCommands } from '../../../platform/workspace/detect-commands';
import { correctableCommands } from '../../planning/run/correctable-commands';
import { usesServices } from '../../proof/model/plan';
import type { RehearsalProblem } from '../schema/rehearsal';
import { recordKnownHosts } from './plan-hosts';
import { rehearse } from './rehearse';
import { readTimings } from './timings';

const MAX_OUTPUT = 800;

/** Runs the baseline before approval, so that the plan can say what will protect the work. */
export async function rehearsePlan(context: StepContext, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const checks = await runnableChecks(context);
  const [tree] = await Promise.all([
    checks && session.workspace.snapshot(),
    context.sandbox !== null && recordKnownHosts(session),
  ]);
  const rehearsal = tree ? await rehearse(context, tree, signal, checks) : undefined;
  signal.throwIfAborted();
  session.record({ type: 'rehearsal_finished', rehearsal });
}

/** Rehearses Master's plan. Returns the problems that Master can mend and has not been shown, or undefined if none. */
export async function rehearseForMaster(context: StepContext, signal: AbortSignal): Promise<string | undefined> {
  const { mission, store, home } = context.session;
  const keyOf = ({ kind, subject, command }: RehearsalProblem): string => [kind, subject, command].join('\0');
  const shown = new Set(mission.validation.rehearsal?.problems.map(keyOf));
  await rehearsePlan(context, signal);
  const found = (mission.validation.rehearsal?.problems ?? []).filter((problem) => !shown.has(keyOf(problem)));
  if (found.length === 0) return undefined;
  const { given } = mission.planning;
  const correctable = await correctableCommands(mission, home);
  const mendable = found.filter(({ kind, subject }) => {
    if (kind === 'port' || kind === 'browser') return false;
    if (kind === 'check') return !given.contract;
    return kind === 'service' || !given.commands.includes(subject) || correctable.includes(subject);
  });
  const items = mendable.map(({ text, evidence }) => {
    const output = evidence && excerpt(outputOf(store, evidence).trim(), MAX_OUTPUT, () => '[...]');
    return `- ${text}${output ? ` [evidence ${evidence}]\n${output}` : ''}`;
  });
  return items.join('\n') || undefined;
}

/**
 * Returns the checks that may run before approval. With no sandbox and no `--yes`, nothing runs that a model may have
 * written. Returns undefined if that rules out one of the project's commands.
 */
async function runnableChecks({ session, sandbox }: StepContext): Promise<CheckCommand[] | undefined> {
  const { mission, home } = session;
  const { plan, planning, notes, options } = mission;
  const checks = allChecks(mission);
  if (sandbox !== null || options.yes) return checks;
  // services.yaml may hold what Master wrote for a plan that was never approved. Timings are saved only after approval.
  const detected = Object.values(await detectCommands(home));
  const approved = Object.keys(readTimings(session.repository.commonDir));
  const { install } = plan.project.commands;
  const commands = checks.filter(({ kind }) => kind === 'command');
  const lines = [...(install ? [install] : []), ...commands.map(({ command }) => command)];
  if (!lines.every((line) => detected.includes(line) || approved.includes(line))) return undefined;
  const owners = planning.given.contract && !notes.rebuilt ? plan.contract.assertions : [];
  const unserved = owners.filter((assertion) => !usesServices(assertion, plan.project.services)).map(({ id }) => id);
  return checks.filter(({ kind, subject }) => kind === 'command' || unserved.includes(subject));
}
