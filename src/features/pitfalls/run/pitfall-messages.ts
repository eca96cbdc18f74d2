import { relative, resolve } from 'node:path';
import { ownAssertions, ownChecks } from '../../../core/checks';
import { featureById, type Mission, type Slice } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { oneLine } from '../../../lib/text';
import type { RelevanceQuery } from '../model/relevance';
import { entryLines, type Pitfall, timesOf } from '../schema/pitfall';
import { relevantPitfalls } from './known-pitfalls';

/**
 * Returns messages about the relevant pitfalls. Called before each of Development's steps, and without `slice` before
 * each of Master's planning steps.
 */
export function pitfallMessages({ session }: StepContext, slice?: Slice): PendingMessage[] {
  const { mission } = session;
  const queries = slice ? [assignmentOf(mission, slice), recentUseOf(session)] : [goalOf(mission)];
  const isJustNoted = ({ sightings }: Pitfall): boolean =>
    sightings.some((each) => each.mission === mission.id && each.slice === slice?.id);
  const pitfalls = new Set(queries.flatMap((query) => relevantPitfalls(session, query)));
  return [...pitfalls].filter((each) => !isJustNoted(each)).map(messageFor);
}

function goalOf({ plan: { goal } }: Mission): RelevanceQuery {
  return { text: goal.text.slice(0, 4000) };
}

function assignmentOf(mission: Mission, slice: Slice): RelevanceQuery {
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

/**
 * Uses only the latest reply's files and commands, so that the same few pitfalls do not fill the quota all slice long.
 */
function recentUseOf({
  mission: {
    place,
    pitfalls: { recentlyUsed },
  },
  repository,
}: Session): RelevanceQuery {
  const { root } = place ?? repository;
  const subjects = (areCommands: boolean): string[] =>
    recentlyUsed.filter(({ isCommand }) => isCommand === areCommands).map(({ subject }) => subject);
  const paths = subjects(false).map((path) => relative(root, resolve(root, path)).replaceAll('\\', '/'));
  return { paths, commands: subjects(true) };
}

function messageFor(pitfall: Pitfall): PendingMessage {
  const { id, count, title } = pitfall;
  const head = `Known pitfall ${id} (seen ${timesOf(count)})${title && `: ${oneLine(title, 100)}`}`;
  return { key: `pitfall:${id}`, text: () => [head, ...entryLines(pitfall, 300)].join('\n') };
}
