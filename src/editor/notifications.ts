import * as vscode from 'vscode';
import type { MissionView } from '../client/mission-view';
import type { Mission } from '../domain/mission';
import { parkedObstacle } from '../domain/patrol/parking';
import { questionOf } from '../domain/question';
import { currentFeature } from '../domain/queue';
import { oneLine } from '../domain/text';
import { keepsSilent } from '../domain/threads/state';
import { type Action, GIVE_ADVICE } from './actions';
import { answersTo } from './answers-to';
import type { MissionFollower } from './follower';
import { perform, showMessage } from './messages';
import { describeParked, type Standing } from './standing';

const LAST_OUTCOME = 'lastOutcome';
const LEVELS = { 'needs-you': 'warning', failed: 'error', finished: 'info' } as const;

/**
 * Tells the owner when a mission needs them, has failed or has finished, and at no other time. A window that opens
 * repeats what still waits for them, but not an outcome that it has told before.
 */
export function notifyOwner(follower: MissionFollower, memory: vscode.Memento): vscode.Disposable {
  let told: string | undefined;
  let parked = new Set<string>();
  return follower.onDidChange(({ view, events, isSwitch }) => {
    const { standing } = follower;
    if (!view || !standing) {
      const { damage } = follower;
      if (damage && damage.message !== told) showMessage('error', damage.message);
      told = damage?.message;
      return;
    }
    const { mission } = view;
    if (keepsSilent(mission)) return;
    const take = (action: Action): Promise<void> => performFor(follower, view, action);
    parked = new Set(isSwitch ? [] : [...parked].filter((feature) => mission.parked.has(feature)));
    // When nothing else can go on, the mission is about to wait or be blocked, and that is told instead.
    const goesOn = standing.state === 'running' && !parkedObstacle(mission, currentFeature(mission));
    for (const feature of goesOn ? [...mission.parked.keys()].filter((each) => !parked.has(each)) : []) {
      parked.add(feature);
      showMessage('warning', about(mission, describeParked(mission, feature)), waysToRelease(mission, feature), take);
    }
    const occasion = occasionOf(mission, standing);
    // A mission can be resumed and halt again for the same reason between two looks.
    const isAgain = !isSwitch && standing.state !== 'waiting' && events.some(({ type }) => type === 'mission_resumed');
    const isOld =
      occasion === told || (isSwitch && standing.call !== 'needs-you' && occasion === memory.get(LAST_OUTCOME));
    told = occasion;
    if (!standing.call || (isOld && !isAgain)) return;
    void memory.update(LAST_OUTCOME, occasion);
    const level = standing.state === 'waiting' ? 'info' : LEVELS[standing.call];
    showMessage(level, sentence(mission, standing), standing.actions.slice(0, 3), take);
  });
}

/** A notification can outlast its mission's place in the window, and its buttons must not reach another mission. */
async function performFor(
  follower: MissionFollower,
  { repository, mission }: MissionView,
  action: Action,
): Promise<void> {
  if (follower.view?.repository.root !== repository.root) await follower.follow(repository, mission.id);
  if (follower.view?.mission.id === mission.id) await perform(action);
  else
    showMessage(
      'info',
      vscode.l10n.t('That message was about an earlier mission. The Progress view shows the present one.'),
    );
}

function waysToRelease(mission: Mission, feature: string): Action[] {
  const question = mission.deferred.get(feature);
  if (!question) return [GIVE_ADVICE];
  return question === questionOf(mission) ? answersTo(mission).slice(0, 3) : [];
}

function occasionOf({ id, question }: Mission, { state, reason }: Standing): string {
  return JSON.stringify([id, state, question?.seq, reason]);
}

function sentence(mission: Mission, { state, label, reason }: Standing): string {
  const halt = state === 'paused' || state === 'blocked' ? `${label}: ` : '';
  return about(mission, `${halt}${reason}`);
}

function about({ plan }: Mission, text: string): string {
  return `“${oneLine(plan.goal.title, 50)}” · ${text}`;
}
