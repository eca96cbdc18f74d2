import { PutOff } from '../../../engine/agent/tool';
import type { Validator, Verdict } from '../../../core/evidence';
import { openConversation, type Validation } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import { lastSealed } from '../model/proving';
import { Refusal } from '../../../lib/user-error';
import { someOf } from '../../../lib/text';
import { assertionsToJudge } from '../../../core/checks';
import { admitVerdict } from '../model/verdict';
import { behaviourBrief, scrutinyBrief } from './review-brief';
import { BEHAVIOUR, SCRUTINY } from '../../development/run/roles';
import type { ShellDesk } from '../../scope/run/tools/shell';
import type { VerdictDesk } from './tools/verdict';
import { deskFor } from '../../../engine/open-tool-context';
import { shellDesk } from '../../scope/run/agent-command';
import { othersLines } from '../../scope/run/line-authors';
import { takeTurn } from '../../../engine/role-turn';
import type { Run } from '../../../engine/step-context';
import { probesFor, recordFault } from './probes';
import { missionChanges, workOf } from './work';

const SERVICES_RESTARTED =
  'This trial was interrupted, and the services have been started anew. What they held only in memory is gone, ' +
  'which is no defect. Set up again whatever you still need.';

/** A milestone's review sees what changed since the last seal, and the gate's sees everything. */
export async function scrutinise(run: Run, validation: Validation, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { snapshot, milestone } = validation;
  const from = milestone === null ? (session.mission.baseline?.snapshot ?? snapshot) : lastSealed(session.mission);
  const text = async (): Promise<string> => {
    const changes = await missionChanges(session, snapshot, from);
    const isSecret = secretsOf(session.mission.options.secrets);
    const paths = changes.map(({ path }) => path).filter((path) => !isSecret(path));
    const ownersLines = await othersLines(session, { from, to: snapshot, paths });
    return scrutinyBrief(session.mission, validation, {
      ...(await workOf(session, from, snapshot, changes)),
      ownersLines,
    });
  };
  await run.services.stop();
  await review(run, validation, 'scrutiny', (turn) =>
    takeTurn(run, { ...turn, spec: SCRUTINY, briefs: [{ key: 'review', text }] }, signal),
  );
}

/** A tool that is missing blocks the mission, since neither a fix nor a verdict can stand in for it. */
export async function tryBehaviour(run: Run, validation: Validation, signal: AbortSignal): Promise<void> {
  const { session, services } = run;
  const { mission, workspace } = session;
  const assertions = assertionsToJudge(mission, validation);
  const onPages = assertions.filter(({ surface }) => surface === 'ui').map(({ id }) => id);
  const browser = onPages.length > 0 ? await workspace.browser() : undefined;
  if (browser && 'missing' in browser) {
    const reason = `${someOf(onPages, 5)} cannot be tried: ${browser.missing} Install a browser, or waive the assertion.`;
    return session.record({ type: 'mission_blocked', reason });
  }
  if (mission.plan.project.services.length > 0 && assertions.some(({ surface }) => surface !== 'cli')) {
    const fault = await services.start(signal);
    if (fault) {
      const { id } = await recordFault(run, `start ${fault.service}`, fault);
      const failure = { kind: 'service' as const, subject: fault.service, text: fault.message, evidence: [id] };
      return session.record({ type: 'service_failed', failure });
    }
  }
  const brief = (): string => behaviourBrief(mission, validation, services.areRunning);
  await review(run, validation, 'behaviour', ({ topic, desk }) => {
    // The services end with each step, so a trial that is taken up again meets new ones.
    const briefs =
      services.areRunning && openConversation(mission, topic)
        ? [{ key: `restart:${mission.updatedAt}`, text: () => `${brief()}\n\n${SERVICES_RESTARTED}` }]
        : [{ key: 'review', text: brief }];
    return takeTurn(run, { spec: BEHAVIOUR, topic, desk: { ...desk, ...probesFor(run) }, briefs }, signal);
  });
}

/** A verdict is recorded only when the validator's jobs have ended, and none of its commands has changed the work. */
async function review(
  run: Run,
  validation: Validation,
  validator: Validator,
  take: (turn: { topic: string; desk: ShellDesk & VerdictDesk }) => Promise<unknown>,
): Promise<void> {
  const { session, jobs } = run;
  const { mission } = session;
  const topic = `${validation.id}:${validator}`;
  const shell = shellDesk(run, 'acceptance');
  const voidIfTainted = (): boolean => {
    const changed = someOf(jobs.takeTaint(), 3);
    const id = openConversation(mission, topic)?.id;
    const reason = `it changed ${changed}, which voids its verdict`;
    if (changed && id) session.record({ type: 'conversation_closed', id, role: 'acceptance', cause: 'stuck', reason });
    return changed !== '';
  };
  const runCommand: ShellDesk['runCommand'] = async (...command) => {
    const result = await shell.runCommand(...command);
    if (voidIfTainted()) throw new PutOff();
    return result;
  };
  let verdict: Verdict | undefined;
  const giveVerdict = (claimed: Verdict): void => {
    const admitted = admitVerdict(mission, validation, validator, claimed);
    if ('lacks' in admitted) throw new Refusal(`The verdict is refused.\n${admitted.lacks.join('\n')}`);
    verdict = admitted.verdict;
  };
  try {
    await take({ topic, desk: { ...deskFor(run, 'acceptance'), ...shell, runCommand, giveVerdict } });
  } finally {
    await jobs.stopAll();
    if (!voidIfTainted() && verdict) session.record({ type: 'verdict_given', validator, verdict });
  }
}
