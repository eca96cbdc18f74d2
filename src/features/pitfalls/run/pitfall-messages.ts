import { relative, resolve } from 'node:path';
import { ownAssertions, ownChecks } from '../../../core/checks';
import { featureById, type Mission, type Slice } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { oneLine } from '../../../lib/text';
import type { Cue } from '../model/relevance';
import { entryLines, type Pitfall, timesOf } from '../schema/pitfall';
import { relevantPitfalls } from './known-pitfalls';

/** Asked before each step of Development's, and with no slice, of Master's planning. */
export function pitfallMessages({ session }: StepContext, slice?: Slice): PendingMessage[] {
  const { mission } = session;
  const cues = slice ? [assignmentOf(mission, slice), reachedBy(session)] : [goalOf(mission)];
  const isJustNoted = ({ sightings }: Pitfall): boolean =>
    sightings.some((each) => each.mission === mission.id && each.slice === slice?.id);
  const pitfalls = new Set(cues.flatMap((cue) => relevantPitfalls(session, cue)));
  return [...pitfalls].filter((each) => !isJustNoted(each)).map(messageFor);
}

function goalOf({ plan: { goal } }: Mission): Cue {
  return { text: goal.text.slice(0, 4000) };
}

function assignmentOf(mission: Mission, slice: Slice): Cue {
  const feature = featureById(mission, slice.feature);
  const texts = [
    mission.plan.goal.title,
    feature.description,
    ...feature.expectedBehavior,
    ...feature.verificationSteps,
    ...ownAssertions(mission, feature).map(({ title }) => title),
    ...(mission.fixes.get(feature.id) ?? []).map(({ text }) => text),
  ];
  return { text: texts.join('\n').slice(0, 4000), commands: ownChecks(mission, feature).map(({ command }) => command) };
}

/** Only what the latest reply reached, so that the few that are told are not the same few all through a slice. */
function reachedBy({
  mission: {
    place,
    pitfalls: { reached },
  },
  repository,
}: Session): Cue {
  const { root } = place ?? repository;
  const subjects = (areCommands: boolean): string[] =>
    reached.filter(({ isCommand }) => isCommand === areCommands).map(({ subject }) => subject);
  const paths = subjects(false).map((path) => relative(root, resolve(root, path)).replaceAll('\\', '/'));
  return { paths, commands: subjects(true) };
}

function messageFor(pitfall: Pitfall): PendingMessage {
  const { id, count, title } = pitfall;
  const head = `Known pitfall ${id} (seen ${timesOf(count)})${title && `: ${oneLine(title, 100)}`}`;
  return { key: `pitfall:${id}`, text: () => [head, ...entryLines(pitfall, 300)].join('\n') };
}
