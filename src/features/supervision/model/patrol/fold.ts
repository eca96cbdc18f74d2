import type { Role } from '../../../../core/conversation';
import type { Event, EventOf } from '../../../../core/events';
import type { Mission } from '../../../../core/mission';
import { rebuildContext } from '../../../context/model/fold';
import { freshWatch, type Watch } from '../../schema/patrol/state';
import { ESCALATIONS } from './escalation';
import { replaceWaiting } from './replan';
import { IDLE_CALLS, wandering, watchCall, watchCommand, watchFact, watchFiles, watchFullContext } from './watch';

/** Detects stalls and tracks recovery from them. Must run before all other reducers. */
export function applyPatrol(mission: Mission, event: Event): void {
  observe(mission, event);
  applyRecovery(mission, event);
}

/** Updates each role's `Watch` from what the role does. */
function observe(mission: Mission, event: Event): void {
  const { watches } = mission.patrol;
  switch (event.type) {
    case 'conversation_opened':
      // Subagents and slice reviews are not watched. If one gets stuck, it is abandoned rather than recovered.
      if (event.aside || mission.slices.some(({ id }) => id === event.topic)) return;
      return void Object.assign(watches[event.role], { conversation: event.id, recent: [], mistakes: new Map() });
    case 'conversation_closed': {
      const watch = watches[event.role];
      if (watch.conversation !== event.id) return;
      if (event.cause === 'stuck') watch.stall = { kind: 'mistake', reason: event.reason };
      if (event.cause === 'full') watchFullContext(watch);
      return;
    }
    case 'context_compacted':
      if (mission.context.compaction?.cause === 'full') watchFullContext(watches.development);
      return;
    case 'tool_finished':
      return watchCall(watches[event.role], event);
    case 'evidence_recorded': {
      const { id, by } = event.evidence;
      const hasJob = [...mission.jobs.openCommands.values()].some(
        (each) => each.by === by && each.job && each.id !== id,
      );
      if (by === 'runner') return;
      watchCommand(watches[by], event.evidence, event.at, hasJob);
      // A job's result does not belong to the current call.
      if (mission.jobs.openCommands.get(id)?.job) watches[by].command = undefined;
      return;
    }
    case 'files_changed':
      return watchFiles(watches.development, event.paths);
    case 'violation_recorded':
      if (event.violation.by !== 'runner' && event.violation.outcome === 'undone')
        watches[event.violation.by].effect = 'violation';
      return;
    case 'note_recorded':
      if (event.kind === 'fact') watchFact(watches[event.role], event.text, event.at);
      return;
    case 'delegate_reported':
      if (event.report.rows.length > 0)
        watchFact(Object.assign(watches[event.role], { hasLearnt: true }), JSON.stringify(event.report.rows), event.at);
      return;
    case 'survey_recorded':
    case 'contract_written':
    case 'features_written':
    case 'project_proposed':
      watches.master.effect = 'plan';
      return;
    case 'message_sent':
      // The owner may have removed the cause, so trying again does not count as a repetition.
      for (const watch of Object.values(watches)) {
        forgetRepeats(watch);
        watch.failures.clear();
      }
      return;
    case 'course_judged':
      return takeJudgement(mission, event);
    case 'habits_noticed':
      if (event.relapse)
        watches.development.stall = { kind: 'relapse', reason: 'something that was corrected came back' };
      return;
    default:
  }
}

/** Tracks each role's escalation, and resets it when the role's task ends. */
function applyRecovery(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'recovery_started':
      return startRecovery(mission, event);
    case 'advice_given':
      if (mission.patrol.recovering) mission.patrol.recovering.advice = event.text;
      if (mission.patrol.recovering?.stall.kind !== 'owner' && mission.patrol.recovering?.rung !== 'advisor')
        restart(mission, 'development', event.seq);
      mission.patrol.recovering = undefined;
      return;
    case 'features_replanned':
      mission.patrol.replans++;
      return replaceWaiting(mission, event.features);
    case 'slice_finished':
      return endSlice(mission, event);
    case 'question_asked':
    case 'plan_proposed':
      return startAfresh(mission, 'master');
    case 'verdict_given':
    case 'gate_requested':
      return startAfresh(mission, 'acceptance');
    case 'slices_undone':
    case 'plan_amended':
      return startAfresh(mission, 'development');
    case 'mission_resumed':
      if (mission.halt?.status !== 'blocked') return;
      for (const [role, { conversation }] of Object.entries(mission.patrol.watches))
        mission.patrol.watches[role as Role] = freshWatch(conversation);
      return;
    default:
  }
}

function takeJudgement(mission: Mission, { cause, verdict, text }: EventOf<'course_judged'>): void {
  const watch = mission.patrol.watches.development;
  mission.patrol.judged = { count: mission.patrol.judged.count + 1, at: mission.spent.milliseconds };
  if (verdict === 'adrift' || verdict === 'stalled')
    watch.stall ??= { kind: 'drift', reason: `Master finds it ${verdict}: ${text}` };
  else if (cause === 'interval') return;
  else if (verdict === 'unknown') watch.stall ??= wandering(watch);
  else Object.assign(watch, { idle: 0, onCourseVerdicts: watch.onCourseVerdicts + 1 });
}

function startRecovery(mission: Mission, { seq, role, rung, stall, model }: EventOf<'recovery_started'>): void {
  const watch = mission.patrol.watches[role];
  const recovery = { seq, role, rung, stall, model };
  mission.patrol.recoveries.push(recovery);
  if (model) mission.patrol.assigned[stall.kind === 'owner' ? 'owner' : 'escalation'][role] = model;
  if (stall.kind === 'owner') delete mission.patrol.assigned.escalation[role];
  if (rung === 'restart' || rung === 'reassign' || rung === 'blocker') restart(mission, role, seq);
  if (['advisor', 'committee', 'replan', 'blocker'].includes(rung)) mission.patrol.recovering = recovery;
  if (stall.kind === 'owner') return;
  watch.stall = watch.recurrence = undefined;
  if (stall.kind === 'relapse') return;
  watch.isRecovered = false;
  watch.idle = Math.min(watch.idle, IDLE_CALLS[role] / 2);
  watch.callsWithOnlyFacts = Math.floor(watch.callsWithOnlyFacts * 0.8);
  if (rung === 'remind') watch.reminders++;
  else watch.level = ESCALATIONS[role].indexOf(rung, watch.level) + 1 || ESCALATIONS[role].length;
  // A conversation that was closed as stuck is restarted, whatever the recovery action.
  const conversation = mission.conversations.findLast(({ id }) => id === watch.conversation);
  if (stall.kind === 'mistake' && (rung === 'advisor' || conversation?.state === 'closed')) restart(mission, role, seq);
}

function restart(mission: Mission, role: Role, seq: number): void {
  const watch = mission.patrol.watches[role];
  forgetRepeats(watch);
  if (role === 'development') return rebuildContext(mission, seq, 'restart');
  const conversation = mission.conversations.findLast(({ id }) => id === watch.conversation);
  if (conversation) conversation.state = 'closed';
}

/** A slice that ends with failing checks has not succeeded, so its fix continues the same escalation. */
function endSlice(mission: Mission, { outcome }: EventOf<'slice_finished'>): void {
  if (mission.patrol.recovering?.rung === 'blocker') mission.patrol.recovering = undefined;
  if (outcome === 'done' || outcome === 'blocked') startAfresh(mission, 'development');
  forgetRepeats(mission.patrol.watches.development);
}

function startAfresh(mission: Mission, role: Role): void {
  const { conversation, failures, edits } = mission.patrol.watches[role];
  mission.patrol.watches[role] = { ...freshWatch(conversation), ...(role === 'development' && { failures, edits }) };
  mission.patrol.recoveries = mission.patrol.recoveries.filter(
    (each) => each.role !== role || each === mission.patrol.recovering,
  );
  delete mission.patrol.assigned.escalation[role];
}

function forgetRepeats(watch: Watch): void {
  watch.recent = [];
  watch.written = undefined;
  watch.mistakes.clear();
  for (const { trees } of watch.failures.values()) for (const tally of trees.values()) tally.inConversation = 0;
}
