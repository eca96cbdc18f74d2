import { describeEnding, type Failure } from '../domain/evidence';
import type { Mission, Slice } from '../domain/mission';
import type { Feature } from '../domain/plan';
import { isWaiting } from '../domain/queue';
import { oneLine, someOf } from '../domain/text';
import { ownAssertions } from '../domain/validation';
import { showEvidence } from '../tools/shell';
import { bullets, describeAssertion, describeScope, section, sections, share } from './background';

type OutputOf = (evidence: string) => string;

/** Development's assignment. It holds all that a fresh conversation needs to take the slice over. */
export function sliceBrief(mission: Mission, slice: Slice, feature: Feature, outputOf: OutputOf): string {
  const failures = mission.fixes.get(feature.id);
  const later = mission.features.filter((each) => each !== feature && isWaiting(mission, each)).map(({ id }) => id);
  return sections(
    `# Assignment: ${feature.id}\n${feature.description}`,
    section('Preconditions', bullets(feature.preconditions)),
    section('Expected behaviour', bullets(feature.expectedBehavior)),
    section('How to verify it', bullets(feature.verificationSteps)),
    section('What failed', failures && describeFailures(mission, failures, outputOf)),
    section('What must be true afterwards', bullets(ownAssertions(mission, feature).map(describeAssertion))),
    section('Scope', describeScope(mission.plan)),
    section('Already done on this assignment', workSoFar(mission, slice, outputOf)),
    later.length > 0 && `Not part of this assignment, since they come later: ${someOf(later, 10)}.`,
    'Do the work with your tools, then call handoff.',
  );
}

/** The slices before this conversation, from the runner's records. */
export function earlierWork(mission: Mission): string {
  const lines = mission.slices.flatMap(({ id, feature, handoff }) => {
    if (!handoff) return [];
    const outcome = { done: 'handed off', failing: 'handed off with failing checks', blocked: 'blocked' }[
      handoff.outcome
    ];
    const changed =
      someOf(
        handoff.changes.map(({ path }) => path),
        6,
      ) || 'nothing';
    return [`${id} ${feature}, ${outcome}. Changed: ${changed}. Said: ${oneLine(handoff.summary, 200)}`];
  });
  const failing = [...(mission.baseline?.failing ?? [])].map(([name, { id }]) => `${name} (${id})`);
  const room = Math.max(3, Math.floor(share(mission, 0.05) / 300));
  return sections(
    section('Earlier slices', bullets(lines.slice(-room))),
    failing.length > 0 && `These commands failed already before the mission began: ${failing.join(', ')}.`,
  );
}

/** Each failure with the output that shows it, for as many as there is room. */
export function describeFailures(mission: Mission, failures: Failure[], outputOf: OutputOf): string {
  const room = Math.min(share(mission, 0.15), 24_000);
  const detailed = Math.min(failures.length, Math.ceil(room / 2000));
  const shown = new Set<string>();
  const described = failures.map(({ subject, text, evidence: [id] }, index) => {
    const evidence = id === undefined ? undefined : mission.evidence.get(id);
    if (!evidence) return `${subject}: ${text}`;
    if (index >= detailed || shown.has(evidence.id)) return `${subject}: ${text} (${evidence.id})`;
    shown.add(evidence.id);
    const result = showEvidence(evidence, outputOf(evidence.id), Math.floor(room / detailed));
    return `${subject}: ${text}\n${evidence.by === 'runner' ? '' : `$ ${evidence.command}\n`}${result}`;
  });
  return someOf(described, 40, '\n\n');
}

function workSoFar(mission: Mission, { touched, commands, refusals }: Slice, outputOf: OutputOf): string {
  const refused = refusals.at(-1);
  return sections(
    touched.size > 0 && `Files changed: ${someOf([...touched], 40)}`,
    bullets(commands.slice(-5).map((each) => `${each.id}: ${oneLine(each.command, 120)} ${describeEnding(each)}`)),
    refused && `The last handoff was refused.\n${describeFailures(mission, refused.failures, outputOf)}`,
  );
}
