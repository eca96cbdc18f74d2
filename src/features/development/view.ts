import { ownAssertions } from '../../core/checks';
import { type EventLine, failureLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import { describeEnding, describeFailure } from '../../core/evidence';
import type { Mission, Slice } from '../../core/mission';
import { SLICE_OUTCOMES } from '../../core/slices';
import { asSentences, plural, someOf, type Translate } from '../../lib/text';
import { code, inline, list, quoted } from '../../lib/write-markdown';

export function describeDevelopmentEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'slice_started':
      return line('Development', t('Started {0} ({1})', event.feature, event.id));
    case 'handoff_refused':
      return failureLine(t('Refused the handoff'), event.failures, t);
    case 'slice_finished':
      return sliceLine(event, t);
    default:
      return undefined;
  }
}

function sliceLine({ outcome, summary, changes, failures }: EventOf<'slice_finished'>, t: Translate): EventLine {
  if (outcome === 'blocked') return line('Development', t('Cannot go on: {0}', summary), 'bad');
  if (outcome === 'cut') return line('Runner', t('Ended the slice that was under way'));
  if (outcome === 'failing') return failureLine(t('Closed the slice with failing checks'), failures, t);
  return line(
    'Development',
    t('Handed off, with {0} changed: {1}', plural(changes.length, 'file', t), asSentences(summary)),
    'good',
  );
}

/** Returns the content of a slice's `assignment.json`. */
export function assignmentRecord(mission: Mission, slice: Slice): unknown {
  const feature = mission.features.find(({ id }) => id === slice.feature);
  return {
    slice: slice.id,
    feature: feature && { ...feature, status: undefined },
    assertions: feature && ownAssertions(mission, feature),
    failuresToFix: mission.fixes.get(slice.feature),
    scope: mission.plan.goal.scope,
    snapshot: slice.before,
  };
}

/** Returns the content of a slice's `handoff.json`. */
export function handoffRecord(
  { id, feature, before, commands, refusals }: Slice,
  end: NonNullable<Slice['handoff']>,
): unknown {
  return {
    slice: id,
    feature,
    outcome: end.outcome,
    summary: end.summary,
    changedFiles: end.changes,
    commands: commands.map(({ id, command, exitCode }) => ({ evidence: id, command, exitCode })),
    refusedHandoffs: refusals,
    failures: end.failures,
    snapshots: { before, after: end.after },
  };
}

/** Returns a slice's section of PROGRESS.md. */
export function sliceEntry({ id, feature, handoff, refusals, commands, undone }: Slice): string {
  const facts = [
    ...(handoff
      ? [
          `Changed: ${
            someOf(
              handoff.changes.map(({ path }) => code(path)),
              30,
            ) || 'nothing'
          }`,
        ]
      : []),
    ...commands
      .slice(-5)
      .map((each) => `Ran ${code(each.command.slice(0, 200))}, which ${describeEnding(each)} (${each.id})`),
    ...refusals.map(({ failures }) => `Handoff refused: ${inline(someOf(failures.map(describeFailure), 3, '; '))}`),
  ];
  const said = handoff?.summary.trim() ? `Development said:\n\n${quoted(handoff.summary)}` : '';
  return [
    `### ${id}, ${inline(feature)}: ${handoff ? SLICE_OUTCOMES[handoff.outcome] : 'under way'}${undone ? ', and undone' : ''}`,
    list(facts),
    said,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns a warning if Development wrote files that no diff shows. */
export function developmentCaveats(mission: Mission, t: Translate): string[] {
  const { ignored } = mission.development;
  return [
    ...(ignored.size > 0
      ? [
          t(
            'Development wrote files that git ignores, which are in no diff or commit: {0}.',
            someOf([...ignored], 5, ', ', t),
          ),
        ]
      : []),
  ];
}
