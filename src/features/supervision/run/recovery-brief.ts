import { ownAssertions } from '../../../core/checks';
import type { Role } from '../../../core/conversation';
import { type Mission, openSlice } from '../../../core/mission';
import { bullets, describeAssertion, section, sections, share } from '../../../engine/prompt-text';
import { excerpt, oneLine } from '../../../lib/text';
import { comingFeature } from '../../context/model/answer-key';
import { missionNotes, type OutputOf, workSoFar } from '../../context/run/recap';
import { describeRecoveryAction } from '../model/patrol/escalation';
import type { Stall } from '../schema/patrol/events';
import type { Recovery } from '../schema/patrol/state';

const READ_ENOUGH =
  'Stop reading. Keep what you have learnt, take the smallest step that you are sure of, and go on from there.';

const REMEDIES: Partial<Record<Stall['kind'], string>> = {
  failure:
    'Read its output and find the cause before you run it again. To wait for something, use one command that loops until it is ready.',
  undoing: 'Settle on one version. If neither works, the cause is elsewhere.',
  wandering: READ_ENOUGH,
  barren: READ_ENOUGH,
  drift: 'Go back to the assignment.',
};

/** Finished work can look like a stall, so the role is also told how to end its task. */
const IF_FINISHED: Record<Role, string> = {
  master: 'If the plan is whole, call propose.',
  development: 'If the assignment is finished, hand it off, and the runner will run its checks.',
  acceptance: 'If the review is finished, call verdict.',
};

/** Returns the message that tells a role's conversation about one recovery action. */
export function describeRecovery(mission: Mission, recovery: Recovery): string {
  const { rung, stall, advice } = recovery;
  const reason = stall.reason.replace(/\.$/, '');
  if (rung === 'remind') {
    const remedy = REMEDIES[stall.kind] ?? 'Doing it again will change nothing. Take another way.';
    return `The runner sees no progress in this work: ${reason}. ${remedy} ${IF_FINISHED[recovery.role]}`;
  }
  if (advice) {
    const text = excerpt(advice, Math.min(share(mission, 0.07), 6000), () => '[Cut here.]');
    return section(`From ${describeRecoveryAction(recovery)}. Check it before you rely on it`, text);
  }
  if (stall.kind === 'owner' || rung === 'advisor') return '';
  const left = recovery.role === 'development' ? ' Its changes are still in the files.' : '';
  return `An earlier conversation was given up, because ${reason}.${left} Do not repeat that. ${IF_FINISHED[recovery.role]}`;
}

/** Summarises the stalled work for a subagent that has seen none of it. */
export function stallSummary(mission: Mission, stall: Stall, outputOf: OutputOf): string {
  const slice = openSlice(mission);
  const tried = mission.patrol.recoveries
    .filter((each) => each.role === 'development' && each !== mission.patrol.recovering)
    .map((each) => `${describeRecoveryAction(each)}: ${oneLine(each.advice || each.stall.reason, 400)}`);
  const parked = [...mission.patrol.parked].map(([id, why]) => `${id}: ${oneLine(why, 600)}`);
  return sections(
    assignment(mission),
    section('Why you are asked', stall.reason),
    section('Features that could not go on', bullets(parked)),
    section('Work so far', slice && workSoFar(mission, slice, outputOf)),
    section('Its latest calls', recentCalls(mission)),
    section('Tried already', bullets(tried.slice(-5))),
    missionNotes(mission),
  );
}

/** Returns the short summary from which Master judges whether Development is on course. */
export function courseSummary(mission: Mission): string {
  const { touched = [], commands = [] } = openSlice(mission) ?? {};
  return sections(
    section('Goal', oneLine(mission.plan.goal.text, 1200)),
    assignment(mission),
    section('Files changed for it', oneLine([...touched].join(', '), 800) || 'None.'),
    section(
      'Latest commands',
      bullets(commands.slice(-5).map((each) => `${oneLine(each.command, 100)} (exit ${each.exitCode})`)),
    ),
    section('Latest notes', bullets(mission.notes.entries.slice(-3).map(({ text }) => oneLine(text, 200)))),
    section(
      `The latest of ${mission.patrol.watches.development.idle} calls since its last progress`,
      recentCalls(mission),
    ),
  );
}

function assignment(mission: Mission): string {
  const feature = comingFeature(mission);
  const assertions = feature ? ownAssertions(mission, feature).slice(0, 5).map(describeAssertion) : [];
  return feature
    ? section(
        `The developer's assignment: ${feature.id}`,
        sections(oneLine(feature.description, 1000), bullets(assertions)),
      )
    : '';
}

function recentCalls({ patrol: { watches } }: Mission): string {
  return bullets(watches.development.recent.slice(-12).map(({ about }) => about));
}
