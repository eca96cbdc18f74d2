import type { Halt, Mission } from '../domain/mission';
import { isLeftToYes, questionOf } from '../domain/question';
import { isInterrupted, type Status, statusOf } from '../domain/status';
import { caveatsOf } from '../formats/record/caveats';
import { describeProgress } from '../formats/record/figures';
import { type Action, COMMAND, COMMIT, REDO, RESUME, SET_UP_MODEL } from './actions';
import { answersTo, questionText } from './answers-to';

/** Where a mission stands for its owner. The sidebar, the status bar and the notifications all show this. */
export interface Standing {
  state: Status | 'interrupted';
  /** A word or two. */
  label: string;
  /** A codicon's name. */
  icon: string;
  /** Why a notification is due, if one is. */
  call?: 'needs-you' | 'failed' | 'finished';
  /** It may hold a model's words. */
  reason?: string;
  /** The most useful first. */
  actions: Action[];
}

const OPEN_REPORT: Action = { title: 'Open Report', icon: 'book', command: COMMAND.openReport, args: [] };

const APPLY: Action = { title: 'Apply to My Folder…', icon: 'repo-pull', command: COMMAND.applyToFolder, args: [] };

/** How much of a reason there is room for. */
export const MAX_REASON = 400;

export function standingOf(mission: Mission, runnerPid: number | null): Standing {
  const standing = withOpenReview(mission, standingByStatus(mission, runnerPid));
  const { label, reason = '', actions } = standing;
  if (reason.length <= MAX_REASON) return standing;
  // Nobody should have to approve what they could read only a part of.
  const args = [{ kind: 'text', id: label, text: reason }];
  return {
    ...standing,
    actions: [{ title: 'Read in Full', icon: 'book', command: COMMAND.openDetail, args }, ...actions],
  };
}

/** A mission that goes on provisionally keeps its review open in every state, and calls nobody for it. */
function withOpenReview(mission: Mission, standing: Standing): Standing {
  const review = mission.question ? undefined : questionOf(mission);
  if (!review || isLeftToYes(mission, review)) return standing;
  const reason = standing.reason ?? questionText(mission);
  return { ...standing, reason, actions: [...standing.actions, ...answersTo(mission)] };
}

function standingByStatus(mission: Mission, runnerPid: number | null): Standing {
  // The runner answers such a question itself, a moment after it was put.
  const isPassing = runnerPid !== null && mission.question && isLeftToYes(mission, mission.question);
  const { status, reason } = statusOf(isPassing ? { ...mission, question: undefined } : mission);
  if (isInterrupted(mission, runnerPid)) {
    return {
      state: 'interrupted',
      label: 'Interrupted',
      icon: 'debug-disconnect',
      call: 'needs-you',
      reason: 'The mission was interrupted, and no runner is alive. Resuming carries on from where it was.',
      actions: [RESUME],
    };
  }
  switch (status) {
    case 'planning':
      return { state: status, label: 'Planning', icon: 'sync~spin', actions: [] };
    case 'running':
      return { state: status, label: 'Running', icon: 'sync~spin', actions: [] };
    case 'waiting':
      return {
        state: status,
        label: 'Needs you',
        icon: 'bell-dot',
        call: 'needs-you',
        reason: questionText(mission),
        actions: answersTo(mission),
      };
    case 'paused':
      return { state: status, label: 'Paused', icon: 'debug-pause', ...pauseOf(mission, mission.halt) };
    case 'blocked': {
      const actions = [
        { title: 'Open Blockers', icon: 'book', command: COMMAND.openPage, args: ['BLOCKERS.md'] },
        { title: 'Give Advice…', icon: 'comment', command: COMMAND.sendMessage, args: [] },
        RESUME,
      ];
      return { state: status, label: 'Blocked', icon: 'error', call: 'failed', reason, actions };
    }
    case 'stopped':
      return {
        state: status,
        label: 'Stopped',
        icon: 'debug-stop',
        actions: [OPEN_REPORT, RESUME, ...applying(mission)],
      };
    case 'done': {
      const proven = `Done: the gate passed. ${describeProgress(mission)}. ${caveatsOf(mission).join(' ')}`.trim();
      return {
        state: status,
        label: 'Done',
        icon: 'pass-filled',
        call: 'finished',
        reason: proven,
        actions: [OPEN_REPORT, ...applying(mission), COMMIT],
      };
    }
  }
}

function applying({ place, applied, proof }: Mission): Action[] {
  return place && (!applied || (proof && applied !== proof.snapshot)) ? [APPLY] : [];
}

function pauseOf(mission: Mission, halt: Halt | undefined): Pick<Standing, 'call' | 'reason' | 'actions'> {
  if (halt?.status !== 'paused' || halt.cause === 'owner') {
    if (mission.question) return { reason: questionText(mission), actions: [RESUME, ...answersTo(mission)] };
    const isAfterUndo = mission.undos.at(-1)?.slices.includes(mission.slices.at(-1)?.id ?? '');
    return { actions: isAfterUndo ? [RESUME, REDO] : [RESUME] };
  }
  if (halt.cause === 'budget') {
    // The flag that the reason names is the terminal's way.
    const reason = halt.reason.replace(/ \(--[\w-]+\)/, '');
    return { call: 'needs-you', reason, actions: [{ ...RESUME, title: 'Raise Budget and Resume…' }] };
  }
  const actions = halt.cause === 'fault' ? [RESUME] : [SET_UP_MODEL, RESUME];
  return { call: 'failed', reason: halt.reason, actions };
}
