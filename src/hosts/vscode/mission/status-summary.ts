import * as vscode from 'vscode';
import { describeQuestion, isLeftToYes, kindOf, questionForOwner, questionOf } from '../../../app/questions';
import { isInterrupted, isReadyToResume, statusOf } from '../../../app/status';
import { COMMAND } from '../../../core/editor-command-ids';
import { describeDuration, describeProgress } from '../../../core/figures';
import type { Halt, Mission } from '../../../core/mission';
import { waitingFor } from '../../../core/spending/budget';
import type { Status } from '../../../core/status';
import { awaitedSaves } from '../../../features/scope/vscode/awaited-saves';
import { caveatsOf } from '../../../reports/caveats';
import type { MissionView } from '../../client/mission-view';
import {
  type Action,
  COMMIT,
  CREATE_PULL_REQUEST,
  GIVE_ADVICE,
  PAUSE,
  REDO,
  RESUME,
  SET_UP_MODEL,
  SWITCH,
} from '../ui/actions';
import type { Crash } from './crash';
import { answersTo, questionText } from './question-actions';

/** A mission's status as shown to the owner in the sidebar, the status bar, the dashboard and notifications. */
export interface StatusSummary {
  state: Status | 'interrupted';
  /** A word or two. */
  label: string;
  /** A codicon's name. */
  icon: string;
  /** Set if the status calls for a notification. */
  alert?: 'needs-you' | 'failed' | 'finished';
  /** May contain text from a model, so it must be escaped for display. */
  reason?: string;
  /** What the sidebar and notifications show in place of `reason`, if that has a part that needs its line breaks. */
  shortReason?: string;
  /** The time that the label counts down to. */
  until?: number;
  /** What the owner can do, the most useful first. */
  actions: Action[];
}

export const OPEN_REPORT: Action = {
  title: vscode.l10n.t('Open Report'),
  icon: 'book',
  command: COMMAND.openReport,
  args: [],
};

const OPEN_BLOCKERS: Action = {
  title: vscode.l10n.t('Open Blockers'),
  icon: 'book',
  command: COMMAND.openPage,
  args: ['BLOCKERS.md'],
};

const APPLY: Action = {
  title: vscode.l10n.t('Apply to My Folder…'),
  icon: 'repo-pull',
  command: COMMAND.applyToFolder,
  args: [],
};

/** The longest reason that the sidebar shows in full. */
export const MAX_REASON = 400;

export function statusSummaryOf(
  { mission, runnerPid, workRoot }: MissionView,
  crash: Crash | undefined,
  now: number,
): StatusSummary {
  const byStatus = isInterrupted(mission, runnerPid)
    ? interruption(crash, now)
    : isReadyToResume(mission, runnerPid)
      ? readyToResume()
      : withDelays(mission, summaryByStatus(mission, runnerPid), now);
  const summary = withOpenQuestion(mission, {
    ...byStatus,
    ...(isWorking(byStatus) && awaitedSaves(mission, workRoot)),
  });
  const { label, reason = '', actions } = summary;
  const question = questionOf(mission);
  const block = question && kindOf(question).block?.(question);
  const shortReason = block && reason.includes(block) ? reason.replace(block, '').trim() : undefined;
  if (reason.length <= MAX_REASON && !shortReason) return summary;
  // The owner must be able to read all of what they approve.
  const args = [{ kind: 'text', id: label, text: `${label}\n\n${reason}` }];
  return {
    ...summary,
    shortReason,
    actions: [{ title: vscode.l10n.t('Read in Full'), icon: 'book', command: COMMAND.openDetail, args }, ...actions],
  };
}

export function isWorking({ state }: StatusSummary): boolean {
  return state === 'planning' || state === 'running';
}

/** Adds a question that does not stop the mission. It raises a notification only if the owner's own edit caused it. */
function withOpenQuestion(mission: Mission, summary: StatusSummary): StatusSummary {
  const question = mission.question ? undefined : questionForOwner(mission);
  if (!question) return summary;
  if (kindOf(question).isRaisedByEdit && !summary.alert) {
    const actions = [...answersTo(mission), ...summary.actions];
    return { ...summary, alert: 'needs-you', reason: questionText(mission), actions };
  }
  const reason = summary.reason ?? questionText(mission);
  return { ...summary, reason, actions: [...summary.actions, ...answersTo(mission)] };
}

/** This state follows a command that the owner has just given, so it raises no notification. */
function readyToResume(): StatusSummary {
  const reason = vscode.l10n.t('Work is due, and no runner is alive. Resuming carries on.');
  return {
    state: 'interrupted',
    label: vscode.l10n.t('Ready to resume'),
    icon: 'debug-continue',
    reason,
    actions: [RESUME],
  };
}

function interruption(crash: Crash | undefined, now: number): StatusSummary {
  const interrupted = { state: 'interrupted', icon: 'debug-disconnect' } as const;
  if (crash && 'restartAt' in crash) {
    const reason = vscode.l10n.t('The runner crashed. The mission carries on from where it was.');
    const actions = [{ ...RESUME, title: vscode.l10n.t('Resume Now') }, PAUSE];
    return { ...interrupted, ...countdown('restart', crash.restartAt, now), reason, actions };
  }
  const reason = crash
    ? vscode.l10n.t(
        'The runner crashed, and is not restarted. {0} Resuming carries on from where it was.',
        crash.whyNotRestarted,
      )
    : vscode.l10n.t('The mission was interrupted, and no runner is alive. Resuming carries on from where it was.');
  return { ...interrupted, label: vscode.l10n.t('Interrupted'), alert: 'needs-you', reason, actions: [RESUME] };
}

/** Adds what delays part of a running mission: a wait for the model, and features that wait for the owner. */
function withDelays(mission: Mission, summary: StatusSummary, now: number): StatusSummary {
  if (!isWorking(summary)) return summary;
  const wait = mission.spent.waits.findLast(({ until }) => until > now);
  const question = questionOf(mission);
  // Leave out features that wait on another question than the one that the actions answer.
  const parked = [...mission.patrol.parked.keys()].filter(
    (each) => (mission.patrol.deferred.get(each) ?? question) === question,
  );
  const reasons = parked.map((feature) => describeParked(mission, feature));
  if (question && mission.patrol.deferred.size === 0 && !isLeftToYes(mission, question))
    reasons.push(questionText(mission));
  if (wait) reasons.push(vscode.l10n.t('Waiting for the model: {0}', wait.reason));
  const absence = waitingFor(mission);
  if (absence) reasons.push(absence);
  return {
    ...summary,
    ...(absence && { icon: 'watch' }),
    ...(wait && { icon: 'watch', ...countdown('retry', wait.until, now) }),
    reason: reasons.length > 0 ? reasons.join(' ') : undefined,
    actions: parked.some((feature) => !mission.patrol.deferred.has(feature)) ? [GIVE_ADVICE] : [],
  };
}

export function describeParked({ patrol: { parked, deferred } }: Mission, feature: string): string {
  const question = deferred.get(feature);
  return vscode.l10n.t(
    'The feature {0} waits for you, while others go on: {1}',
    feature,
    question ? describeQuestion(question, vscode.l10n.t) : (parked.get(feature) ?? ''),
  );
}

function countdown(to: 'restart' | 'retry', until: number, now: number): Pick<StatusSummary, 'label' | 'until'> {
  if (until <= now) return { label: to === 'restart' ? vscode.l10n.t('Restarting') : vscode.l10n.t('Retrying'), until };
  const left = describeDuration(Math.ceil((until - now) / 1000), vscode.l10n.t);
  return {
    label: to === 'restart' ? vscode.l10n.t('Restarting in {0}', left) : vscode.l10n.t('Retrying in {0}', left),
    until,
  };
}

function summaryByStatus(mission: Mission, runnerPid: number | null): StatusSummary {
  // With `--yes`, the runner answers such a question itself a moment after asking it.
  const isAutoAnswered = runnerPid !== null && mission.question && isLeftToYes(mission, mission.question);
  const { status, reason } = statusOf(isAutoAnswered ? { ...mission, question: undefined } : mission);
  switch (status) {
    case 'planning':
      return { state: status, label: vscode.l10n.t('Planning'), icon: 'sync~spin', actions: [] };
    case 'running':
      return { state: status, label: vscode.l10n.t('Running'), icon: 'sync~spin', actions: [] };
    case 'waiting':
      return {
        state: status,
        label: vscode.l10n.t('Needs you'),
        icon: 'bell-dot',
        alert: 'needs-you',
        reason: questionText(mission),
        actions: answersTo(mission),
      };
    case 'paused':
      return { state: status, label: vscode.l10n.t('Paused'), icon: 'debug-pause', ...pauseOf(mission, mission.halt) };
    case 'blocked': {
      const actions = [...strongerModel(mission), OPEN_BLOCKERS, GIVE_ADVICE, RESUME];
      return { state: status, label: vscode.l10n.t('Blocked'), icon: 'error', alert: 'failed', reason, actions };
    }
    case 'stopped':
      return {
        state: status,
        label: vscode.l10n.t('Stopped'),
        icon: 'debug-stop',
        actions: [OPEN_REPORT, RESUME, ...applyActions(mission)],
      };
    case 'done': {
      const proven = vscode.l10n
        .t(
          'Done: the gate passed. {0}. {1}',
          describeProgress(mission, vscode.l10n.t),
          caveatsOf(mission, vscode.l10n.t).join(' '),
        )
        .trim();
      return {
        state: status,
        label: vscode.l10n.t('Done'),
        icon: 'pass-filled',
        alert: 'finished',
        reason: proven,
        actions: [OPEN_REPORT, ...applyActions(mission), branchAction(mission), CREATE_PULL_REQUEST, followUp(mission)],
      };
    }
  }
}

/** Offers to reassign the blocked role if the reason for the block suggests a stronger model. */
function strongerModel({ halt, patrol: { recoveries } }: Mission): Action[] {
  if (!halt?.reason.includes('stronger model')) return [];
  const role = recoveries.findLast(({ rung }) => rung === 'blocker')?.role ?? 'development';
  const title = vscode.l10n.t('Choose a Stronger Model…');
  return [{ title, icon: 'arrow-swap', command: COMMAND.reassign, args: [{ role }] }];
}

function branchAction({ delivery: { committed } }: Mission): Action {
  if (!committed || committed.isOutdated) return COMMIT;
  return { ...SWITCH, title: vscode.l10n.t('Switch to {0}', committed.branch), icon: 'git-branch' };
}

function followUp({ id }: Mission): Action {
  const title = vscode.l10n.t('Start a Follow-up…');
  return { title, icon: 'add', command: COMMAND.startFollowUp, args: [{ mission: id }], takesText: true };
}

function applyActions({ place, proof, delivery: { applied } }: Mission): Action[] {
  return place && (!applied || (proof && applied !== proof.snapshot)) ? [APPLY] : [];
}

function pauseOf(mission: Mission, halt: Halt | undefined): Pick<StatusSummary, 'alert' | 'reason' | 'actions'> {
  if (halt?.status !== 'paused' || halt.cause === 'owner') {
    if (mission.question) return { reason: questionText(mission), actions: [RESUME, ...answersTo(mission)] };
    const isAfterUndo = mission.delivery.undos.at(-1)?.slices.includes(mission.slices.at(-1)?.id ?? '');
    return { actions: isAfterUndo ? [RESUME, REDO] : [RESUME] };
  }
  const { reason } = halt;
  if (halt.cause === 'budget') {
    return { alert: 'needs-you', reason, actions: [{ ...RESUME, title: vscode.l10n.t('Raise Budget and Resume…') }] };
  }
  const actions = halt.cause === 'fault' ? [RESUME] : [SET_UP_MODEL, RESUME];
  return { alert: 'failed', reason, actions };
}
