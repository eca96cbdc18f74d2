import { describeFailure, type Failure, isGuardFailure } from '../../../core/evidence';
import { allowsHost, ANY_HOST, readHost } from '../../../core/hosts';
import { assertDefined, featureById, openSlice, type Slice } from '../../../core/mission';
import type { ToolResult } from '../../../engine/agent/tool';
import { sections } from '../../../engine/prompt-text';
import type { StepContext } from '../../../engine/step-context';
import { oneLine, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { outputOf } from '../../../platform/store/evidence-files';
import { isAmong } from '../../../platform/workspace/files/paths';
import { hookFailures } from '../../hooks/run/hook-failures';
import { ruleFailures } from '../../pitfalls/run/rule-failures';
import { awaitsDraft, isAboutBehaviour, mayFollowFromMessage } from '../../planning/model/draft-fold';
import { protectedPaths } from '../../scope/model/edits/backups';
import { pathAccessIn } from '../../scope/model/fence/policy';
import { allowedHosts } from '../../scope/model/hosts';
import { jobsOf } from '../../scope/run/shell/jobs';
import { closeSlice } from '../../scope/run/snapshots/slice-end';
import { canWorkAround } from '../../supervision/model/patrol/parking';
import { draftAmendment } from '../../supervision/run/draft-amendment';
import { unsettledDoubts } from '../../supervision/schema/subagents/state';
import { isKept } from '../../validation/model/for-owner';
import { isAddingTests } from '../../validation/model/hunks';
import { handoffFailures } from '../../validation/run/handoff-checks';
import { findReversal } from '../../validation/run/reversal';
import type { SliceOutcome } from '../schema/events';
import type { HandoffContext } from './handoff-tool';
import { describeFailures } from './slice-brief';

/**
 * How many times a handoff with failing checks is refused. After that, the slice is closed as `failing` and the
 * milestone's validation deals with it.
 */
const MAX_REFUSALS = 3;

const AWAITS_AMENDMENT = 'The work depends on the amendment that waits for the owner.';
const AMENDMENT_DRAFTED =
  'The owner is asked to amend the plan. Leave your changes in place. The answer comes as a message.';

/** Implements the handoff tool: handing off a slice, or asking for an amendment or an exception to the scope. */
export function handoffContext(context: StepContext): HandoffContext {
  return {
    askForAmendment: (reason, signal) => askForAmendment(context, reason, signal),
    askForException: (paths, reason) => askForException(context, paths, reason),
    askForHosts: (hosts, reason) => askForHosts(context, hosts, reason),
    async handOff(summary, status, signal) {
      const open = assertDefined(openSlice(context.session.mission), 'open slice');
      const refusal =
        (status === 'done' && unsettledDoubts(context.session.mission)) ||
        (await jobsOf(context.session).beforeHandoff(status, signal));
      if (refusal) return refusal;
      return status === 'blocked' && !isAddingTests(context.session.mission)
        ? finish(context, open, 'blocked', summary, [])
        : handOff(context, open, summary, signal);
    },
  };
}

async function handOff(context: StepContext, open: Slice, summary: string, signal: AbortSignal): Promise<ToolResult> {
  const { session } = context;
  const { mission } = session;
  const feature = featureById(mission, open.feature);
  // Run the hooks before the checks, since a hook such as a formatter may change files.
  const failedHooks = await hookFailures(context, open, signal);
  const failures = [
    ...(await handoffFailures(context, feature, signal)),
    ...[...failedHooks, ...(await ruleFailures(context, open, signal))].filter((each) => !isKept(mission, each)),
  ];
  if (failures.length === 0) return finish(context, open, 'done', summary, []);
  if (awaitsDraft(mission, failures)) return waitForDraft(context, open);
  if (mayFollowFromMessage(mission, failures)) {
    const trouble = failures.map(describeFailure).join('; ');
    const refusal = await draftAmendment(context, { occasion: 'checks', trouble }, signal);
    if (refusal === undefined) return waitForOwner(context, open, AMENDMENT_DRAFTED, AWAITS_AMENDMENT);
  }
  if (open.refusals.length >= MAX_REFUSALS) return finish(context, open, 'failing', summary, failures);
  const isForOwner = failures.every(isGuardFailure);
  session.record({ type: 'handoff_refused', slice: open.id, summary, failures });
  return sections(
    `The handoff is refused (${open.refusals.length} of ${MAX_REFUSALS}), because ${isForOwner ? 'of what only the owner can accept' : 'its checks fail'}.`,
    describeFailures(mission, failures, (id) => outputOf(session.store, id)),
    `Files that you have changed for this assignment: ${someOf([...open.touched], 20) || 'none yet'}.`,
    `The assignment is still: ${oneLine(feature.description, 300)}`,
    isForOwner
      ? 'Fix it, or hand off again and say why it must stay. The owner then decides.'
      : 'Find the cause and fix it. Another handoff without a change will fail in the same way.',
    mission.planning.requests.length > 0 &&
      failures.some(isAboutBehaviour) &&
      'If they fail because you did as the owner asked, keep your change and hand off with "conflict".',
    open.refusals.length === 1 &&
      !mission.planning.hasDeclinedDraft &&
      failures.some(({ kind }) => kind === 'assertion') &&
      'If no correct work can pass a check, because the contract is in error, say why and hand off with "conflict".',
  );
}

/** Has Master draft an amendment, since Development finds the contract in error, or at odds with the owner's message. */
async function askForAmendment(context: StepContext, reason: string, signal: AbortSignal): Promise<ToolResult> {
  const { mission } = context.session;
  const open = assertDefined(openSlice(mission), 'open slice');
  if (mission.planning.draft) return waitForDraft(context, open);
  if (mission.planning.requests.length === 0 && mission.planning.hasDeclinedDraft)
    throw new UserError(
      'The owner has declined to amend the plan, so the contract stands. Hand off without "conflict".',
    );
  const trouble = `The developer sees a conflict: ${reason}`;
  const refusal = await draftAmendment(context, { occasion: open.id, trouble }, signal);
  if (refusal === undefined) return waitForOwner(context, open, AMENDMENT_DRAFTED, reason);
  throw new UserError(
    `Master drafted no amendment: ${refusal}\nMeet the contract, or hand off as blocked without "conflict".`,
  );
}

/** Sets a feature aside until the owner has answered the draft that another feature led to. */
async function waitForDraft({ session }: StepContext, open: Slice): Promise<ToolResult> {
  await closeSlice(session, open, { outcome: 'blocked', summary: AWAITS_AMENDMENT, failures: [] });
  return { finished: AMENDMENT_DRAFTED };
}

/** Asks the owner to allow paths outside the scope. */
async function askForException(context: StepContext, written: string[], text: string): Promise<ToolResult> {
  const { session } = context;
  if (isAddingTests(session.mission))
    throw new UserError('Skip the tests that the scope does not allow, and hand off.');
  const accessOf = pathAccessIn(session.mission);
  const resolved = await Promise.all(written.map((path) => session.workspace.resolve(path)));
  const reserved = resolved.find((path) => path === '' || accessOf(path) === 'reserved');
  if (reserved !== undefined)
    throw new UserError(`No exception can be made for ${reserved || 'the whole repository'}.`);
  const isProtected = isAmong(protectedPaths(session.mission));
  const paths = [...new Set(resolved)].filter((path) => accessOf(path) !== 'allowed' || isProtected(path));
  if (paths.length === 0) throw new UserError('The scope allows those paths already, so go on.');
  session.record({ type: 'exception_requested', paths, text });
  const open = assertDefined(openSlice(session.mission), 'open slice');
  return waitForOwner(context, open, 'The request is with the owner. The answer comes as a message.', text);
}

/** Asks the owner to let commands reach hosts that the sandbox refuses. */
async function askForHosts(context: StepContext, written: string[], text: string): Promise<ToolResult> {
  const { session } = context;
  const { mission } = session;
  if (isAddingTests(mission)) throw new UserError('Skip the tests that need another host, and hand off.');
  const hosts = [...new Set(written.map(readHost))].filter((host) => !allowsHost(allowedHosts(mission), host));
  if (hosts.includes(ANY_HOST)) throw new UserError('Name each host that you need.');
  if (hosts.length === 0 || context.sandbox === null)
    throw new UserError('Commands may reach those already, so go on.');
  for (const [host, why] of mission.fence.refusedHosts)
    if (hosts.includes(host)) throw new UserError(`The owner has refused ${host} already: ${why}`);
  session.record({ type: 'hosts_requested', hosts, text });
  const open = assertDefined(openSlice(mission), 'open slice');
  return waitForOwner(context, open, 'The request is with the owner. The answer comes as a message.', text);
}

/** Ends the turn after a question was asked. The slice stays open for the answer, unless another feature can go on. */
async function waitForOwner(
  { session }: StepContext,
  open: Slice,
  reply: string,
  summary: string,
): Promise<ToolResult> {
  if (canWorkAround(session.mission, open.feature)) {
    session.record({ type: 'question_deferred', feature: open.feature });
    await closeSlice(session, open, { outcome: 'blocked', summary, failures: [] });
  }
  return { finished: reply };
}

async function finish(
  { session }: StepContext,
  open: Slice,
  outcome: Exclude<SliceOutcome, 'cut'>,
  summary: string,
  failures: Failure[],
): Promise<ToolResult> {
  const reversal = await findReversal(session, open);
  await closeSlice(session, open, { outcome, summary, failures });
  if (reversal) session.record({ type: 'reversal_noticed', ...reversal });
  const finished = {
    done: 'The handoff is accepted.',
    failing: 'The checks still fail. The assignment is closed as failing.',
    blocked: 'The assignment is closed as blocked, and the owner is told why.',
  }[outcome];
  return { finished };
}
