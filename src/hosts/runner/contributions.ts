import { AgentAsModel } from '../../addons/acp/run/outside-model';
import { mcpTools } from '../../addons/mcp/run/mcp-tools';
import { skillMessages } from '../../addons/mcp/run/skill-messages';
import { reach } from '../../addons/remote/run/reach-step';
import { threadMessages } from '../../addons/threads/run/arrivals';
import { threadTools } from '../../addons/threads/run/hand-back';
import { goalMessages, instructionMessages } from '../../engine/owner-messages';
import type { Contributions, StepContext } from '../../engine/step-context';
import { recall } from '../../engine/tools/recall';
import { compact } from '../../features/context/run/compact-step';
import { checkContext } from '../../features/context/run/context-check-step';
import { missionNotes } from '../../features/context/run/recap';
import { commitStyleMessages } from '../../features/delivery/run/commit-style';
import { talkToDevelopment } from '../../features/development/run/development';
import { developmentProbes } from '../../features/development/run/probes';
import { slice } from '../../features/development/run/slice-step';
import { hook } from '../../features/hooks/run/hook-step';
import { guideMessages } from '../../features/notes/run/guides';
import { note } from '../../features/notes/run/note-tool';
import { projectMessages } from '../../features/notes/run/project-notes';
import { learn } from '../../features/pitfalls/run/learn-step';
import { pitfallMessages } from '../../features/pitfalls/run/pitfall-messages';
import { brokenRules } from '../../features/pitfalls/run/rule-failures';
import { followUpMessages } from '../../features/planning/run/follow-up-messages';
import { plan, type PlanningAids } from '../../features/planning/run/plan-step';
import { inspect } from '../../features/review/run/inspect-step';
import { patternMessages } from '../../features/review/run/pattern-messages';
import { finishInterruptedWork } from '../../features/scope/run/interrupted-work';
import { jobMessages, jobsOf } from '../../features/scope/run/shell/jobs';
import { delegateToolFor } from '../../features/supervision/run/delegates';
import { draftAmendment } from '../../features/supervision/run/draft-amendment';
import { patrol } from '../../features/supervision/run/patrol-step';
import { recover } from '../../features/supervision/run/recover-step';
import { recoveryMessages } from '../../features/supervision/run/recovery-messages';
import { baseline } from '../../features/validation/run/baseline-step';
import { masterShell } from '../../features/validation/run/master-shell';
import { rehearseForMaster, rehearsePlan } from '../../features/validation/run/rehearsal-step';
import { takeBackHunks } from '../../features/validation/run/take-back-step';
import { validate } from '../../features/validation/run/validate-step';
import { approve } from './answers';
import { recordsFor } from './recall/look-up';

/**
 * Where the features are plugged into the engine. A step that needs something from a later feature gets it here as an
 * argument. Tools and messages reach a model in the order of these lists.
 */
export const CONTRIBUTIONS: Contributions = {
  steps: {
    plan: (context, _, signal) => plan(context, planningAids(context, signal), signal),
    rehearse: (context, _, signal) => rehearsePlan(context, signal),
    approve: ({ session }) => approve(session, { unattended: true }),
    baseline: (context, _, signal) => baseline(context, signal),
    settle: ({ session }) => finishInterruptedWork(session),
    reach: ({ session }, _, signal) => reach(session, signal),
    slice: (context, step, signal) => slice(context, step.feature, signal),
    compact: (context, _, signal) => compact(context, talkToDevelopment, signal),
    check_context: (context, _, signal) => checkContext(context, talkToDevelopment, signal),
    recover: (context, _, signal) => recover(context, signal),
    draft_amendment: (context, step, signal) =>
      draftAmendment(context, { occasion: 'checks', trouble: step.trouble }, signal),
    patrol: (context, step, signal) => patrol(context, step.cause, signal),
    inspect: (context, step, signal) => inspect(context, step.slice, signal),
    take_back: (context, step, signal) => takeBackHunks(context, step.slice, signal),
    hook: (context, step, signal) => hook(context, step.id, signal),
    learn: (context, step, signal) => learn(context, step.id, signal),
    validate: (context, step, signal) => validate(context, step.milestone, signal),
  },
  tools: [developmentProbes, threadTools, mcpTools],
  leadingMessages: [
    goalMessages,
    projectMessages,
    commitStyleMessages,
    followUpMessages,
    instructionMessages,
    patternMessages,
    threadMessages,
  ],
  trailingMessages: [guideMessages, skillMessages, recoveryMessages, jobMessages],
  waitForJobs: (session, role, signal) => jobsOf(session).wait(role, signal),
  guards: [brokenRules],
  records: recordsFor,
  outsideModel: (context, turn, signal) => new AgentAsModel(context, turn, signal),
};

function planningAids(context: StepContext, signal: AbortSignal): PlanningAids {
  return {
    tools: [recall, note, delegateToolFor(context, 'master')],
    notes: () => missionNotes(context.session.mission),
    lateMessages: () => pitfallMessages(context),
    shell: masterShell(context, signal),
    rehearse: (signal) => rehearseForMaster(context, signal),
  };
}
