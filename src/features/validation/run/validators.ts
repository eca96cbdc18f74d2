import type { Validator, Verdict } from '../../../core/evidence';
import { openConversation } from '../../../core/mission';
import { DeferredToolCall } from '../../../engine/agent/tool';
import { takeTurn } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { type PrepareCheckout, shellContext } from '../../scope/run/shell/agent-command';
import { jobsOf } from '../../scope/run/shell/jobs';
import type { ShellContext } from '../../scope/run/tools/shell';
import { assertionsForShell, assertionsToJudge, firstPathOf, needServices } from '../model/checks';
import type { InterimResults } from '../model/early-review';
import { startOfMilestone } from '../model/proving';
import { admitVerdict } from '../model/verdict';
import type { Validation } from '../schema/state';
import { withAgentCheckout } from './agent-checkout';
import { firstPage, probesFor, recordFault } from './probes';
import { behaviourBrief, scrutinyBrief } from './review-brief';
import { BEHAVIOUR, reviewerContext, SCRUTINY } from './roles';
import type { VerdictContext } from './tools/verdict';
import { workOf } from './work';

const SERVICES_RESTARTED =
  'This trial was interrupted, and the services have been started anew. What they held is gone, ' +
  'which is no defect. Set up again whatever you still need.';

/**
 * Runs the scrutiny validator on the changes since the last sealed milestone or, at the gate, on all changes. `interim` is
 * given while the experiments still run.
 */
export async function scrutinise(
  context: StepContext,
  validation: Validation,
  signal: AbortSignal,
  interim?: InterimResults,
): Promise<void> {
  const { session } = context;
  const { snapshot, milestone } = validation;
  const from =
    milestone === null
      ? (session.mission.validation.baseline?.snapshot ?? snapshot)
      : startOfMilestone(session.mission, milestone);
  const text = async (): Promise<string> =>
    scrutinyBrief(session.mission, validation, await workOf(session, from, snapshot), interim);
  await withAgentCheckout(context, { tree: snapshot, isReview: true }, signal, ({ prepare }) =>
    review(context, { validation, validator: 'scrutiny', prepare, interim }, (turn) =>
      takeTurn(context, { ...turn, spec: SCRUTINY, briefs: [{ key: 'review', text }] }, signal),
    ),
  );
}

/** Runs the behaviour validator. If it needs a browser and there is none, blocks the mission: no fix can help. */
export async function tryBehaviour(context: StepContext, validation: Validation, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  const assertions = assertionsToJudge(mission, validation);
  const onPages = assertions.filter(({ surface }) => surface === 'ui').map(({ id }) => id);
  const browser = onPages.length > 0 ? await workspace.browser() : undefined;
  if (browser && 'missing' in browser) {
    const reason = `${someOf(onPages, 5)} cannot be tried: ${browser.missing} Install a browser, or waive the assertion.`;
    return session.record({ type: 'mission_blocked', reason });
  }
  const { services } = mission.plan.project;
  const hasServices = needServices(mission, assertions);
  await withAgentCheckout(context, { tree: validation.snapshot, isReview: true }, signal, async (checkout) => {
    const fault = hasServices && (await checkout.startServices(services));
    if (fault) {
      const { id } = await recordFault(context, `start ${fault.service}`, fault);
      const failure = { kind: 'service' as const, subject: fault.service, text: fault.message, evidence: [id] };
      return session.record({ type: 'service_failed', failure });
    }
    if (hasServices) session.record({ type: 'services_started', names: services.map(({ name }) => name) });
    const brief = (page?: string): string => behaviourBrief(mission, validation, hasServices, page);
    const firstBrief = async (): Promise<string> =>
      brief(browser && hasServices ? await firstPage(context, firstPathOf(assertions), signal) : undefined);
    await review(context, { validation, validator: 'behaviour', prepare: checkout.prepare }, (turn) => {
      const { topic } = turn;
      // The services stop at the end of each step, so tell a resumed validator that they were restarted.
      const briefs =
        hasServices && openConversation(mission, topic)
          ? [{ key: `restart:${mission.updatedAt}`, text: () => `${brief()}\n\n${SERVICES_RESTARTED}` }]
          : [{ key: 'review', text: firstBrief }];
      const toolContext = {
        ...turn.context,
        ...probesFor(context, { role: 'acceptance', topic, prepare: checkout.requireOwnServer }),
      };
      return takeTurn(context, { spec: BEHAVIOUR, topic, context: toolContext, briefs }, signal);
    });
  });
}

/** Runs a validator's turn. Records its verdict only after its jobs end, and only if no command changed the work. */
async function review(
  context: StepContext,
  {
    validation,
    validator,
    prepare,
    interim,
  }: { validation: Validation; validator: Validator; prepare: PrepareCheckout; interim?: InterimResults },
  take: (turn: { topic: string; context: ShellContext & VerdictContext }) => Promise<unknown>,
): Promise<void> {
  const { session } = context;
  const jobs = jobsOf(session);
  const { mission } = session;
  const topic = `${validation.id}:${validator}`;
  const shell = shellContext(context, 'acceptance', prepare);
  const voidIfTainted = (): boolean => {
    const changed = someOf(jobs.takeTaint(), 3);
    const id = openConversation(mission, topic)?.id;
    const reason = `it changed ${changed}, which voids its verdict`;
    if (changed && id) session.record({ type: 'conversation_closed', id, role: 'acceptance', cause: 'stuck', reason });
    return changed !== '';
  };
  const runCommand: ShellContext['runCommand'] = async (...command) => {
    const result = await shell.runCommand(...command);
    if (voidIfTainted()) throw new DeferredToolCall();
    return result;
  };
  let verdicts: { validator: Validator; verdict: Verdict }[] = [];
  const giveVerdict = (claimed: Verdict): void => {
    const admitted = admitVerdict(mission, validation, validator, claimed, interim);
    if ('lacks' in admitted) throw new UserError(`The verdict is refused.\n${admitted.lacks.join('\n')}`);
    verdicts = [{ validator, verdict: admitted.verdict }];
    if (validator !== 'scrutiny' || assertionsForShell(mission, validation).length === 0) return;
    // If Scrutiny has not tried all of those assertions, the behaviour validator still does.
    const tried = admitVerdict(mission, validation, 'behaviour', { ...claimed, findings: [], cleared: [] });
    if ('verdict' in tried) verdicts.push({ validator: 'behaviour', verdict: tried.verdict });
  };
  try {
    await take({
      topic,
      context: { ...reviewerContext(context, validation.snapshot), ...shell, runCommand, giveVerdict },
    });
  } finally {
    await jobs.stopAll('acceptance');
    if (!voidIfTainted()) for (const given of verdicts) session.record({ type: 'verdict_given', ...given });
  }
}
