import { ownAssertions } from '../../../core/checks';
import { type Mission, openSlice } from '../../../core/mission';
import { bullets, describeAssertion, section, sections } from '../../../engine/prompt-text';
import { oneLine } from '../../../lib/text';
import { upcomingFeature } from '../../context/model/answer-key';
import { missionNotes, type OutputOf, workSoFar } from '../../context/run/recap';
import { describeRecoveryAction } from '../model/patrol/escalation';
import type { Stall } from '../schema/patrol/events';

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
  const feature = upcomingFeature(mission);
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
