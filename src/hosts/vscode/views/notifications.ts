import * as vscode from 'vscode';
import { keepsSilent } from '../../../addons/threads/schema/state';
import { questionOf } from '../../../app/questions';
import type { Mission } from '../../../core/mission';
import { currentFeature } from '../../../core/queue';
import { parkedObstacle } from '../../../features/supervision/model/patrol/parking';
import { oneLine } from '../../../lib/text';
import { type Action, forMission, GIVE_ADVICE } from '../ui/actions';
import { answersTo } from '../mission/question-actions';
import type { MissionFollower } from '../mission/follower';
import { showMessage } from '../ui/messages';
import { describeParked, type StatusSummary } from '../mission/status-summary';

const LAST_OUTCOME = 'lastOutcome';
const LEVELS = { 'needs-you': 'warning', failed: 'error', finished: 'info' } as const;

/** What this window has already notified the owner of, for one mission. */
interface Notified {
  key: string;
  parked: Set<string>;
}

/**
 * Notifies the owner when a mission needs them, fails or finishes, and at no other time. A newly opened window repeats
 * what still needs them, but not an outcome that was already shown.
 */
export function notifyOwner(follower: MissionFollower, memory: vscode.Memento): vscode.Disposable {
  const notified = new Map<string, Notified>();
  let notifiedDamage: string | undefined;
  return follower.onDidChange(({ view, events, isSwitch }) => {
    const { summary, damage } = follower;
    if (damage && damage.message !== notifiedDamage) showMessage('error', damage.message);
    notifiedDamage = damage?.message;
    if (!view || !summary || keepsSilent(view.mission.threads)) return;
    const { mission } = view;
    const before = notified.get(mission.id);
    const parked = new Set([...(before?.parked ?? [])].filter((feature) => mission.patrol.parked.has(feature)));
    // If no other feature can proceed, the mission is about to wait or block, and that is notified instead.
    const goesOn = summary.state === 'running' && !parkedObstacle(mission, currentFeature(mission));
    for (const feature of goesOn ? [...mission.patrol.parked.keys()].filter((each) => !parked.has(each)) : []) {
      parked.add(feature);
      const text = about(mission, describeParked(mission, feature));
      showMessage('warning', text, forMission(view, unblockingActions(mission, feature)));
    }
    const key = notificationKey(mission, summary);
    notified.set(mission.id, { key, parked });
    const isLatest = rememberIfLatest(memory, mission.id, key);
    // A mission can be resumed and halt again for the same reason between two polls.
    const isAgain = !isSwitch && summary.state !== 'waiting' && events.some(({ type }) => type === 'mission_resumed');
    const isOld = key === before?.key || (isSwitch && summary.alert !== 'needs-you' && !isLatest);
    if (!summary.alert || (isOld && !isAgain)) return;
    const level = summary.state === 'waiting' ? 'info' : LEVELS[summary.alert];
    showMessage(level, sentence(mission, summary), forMission(view, summary.actions.slice(0, 3)));
  });
}

/** Records a notification's key. Returns false if it is already recorded, or if a newer mission's is. */
function rememberIfLatest(memory: vscode.Memento, id: string, key: string): boolean {
  const last = memory.get(LAST_OUTCOME, '[""]');
  const [lastId] = JSON.parse(last) as [string];
  if (id < lastId || key === last) return false;
  void memory.update(LAST_OUTCOME, key);
  return true;
}

function unblockingActions(mission: Mission, feature: string): Action[] {
  const question = mission.patrol.deferred.get(feature);
  if (!question) return [GIVE_ADVICE];
  return question === questionOf(mission) ? answersTo(mission).slice(0, 3) : [];
}

/**
 * Identifies a notification, to avoid repeats. A finished mission is identified by its gate run, because its text
 * changes with what the owner does afterwards.
 */
function notificationKey({ id, question, proof }: Mission, { state, reason }: StatusSummary): string {
  return JSON.stringify([id, state, question?.seq, proof?.id ?? reason]);
}

function sentence(mission: Mission, { state, label, reason, shortReason }: StatusSummary): string {
  const halt = state === 'paused' || state === 'blocked' ? `${label}: ` : '';
  return about(mission, `${halt}${shortReason ?? reason}`);
}

function about({ plan }: Mission, text: string): string {
  return `“${oneLine(plan.goal.title, 50)}” · ${text}`;
}
