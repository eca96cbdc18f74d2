import { arrivalFacts, branchFacts } from '../addons/threads/view/branch-facts';
import { statusOf } from '../app/status';
import { describeFailure, describeRun, type RaisedFinding } from '../core/evidence';
import { describeFinding } from '../core/findings';
import { featuresOf, type Mission, type Slice } from '../core/mission';
import type { Assertion, Feature } from '../core/plan';
import { assertionStatus } from '../core/status';
import { notesOf } from '../features/notes/schema/state';
import type { Validation } from '../features/validation/schema/state';
import { assertionEvidence, describeProof } from '../features/validation/view/proof-words';
import { oneLine } from '../lib/text';

/**
 * Maps the id of each slice, finding, validation, feature and assertion to a function that describes it. Each
 * description names related ids, which can be looked up in turn.
 */
export function recordsOf(mission: Mission): Map<string, () => string> {
  const entries = <Item extends { id: string }>(
    items: Item[],
    describe: (item: Item, mission: Mission) => string,
  ): [string, () => string][] => items.map((item) => [item.id, () => describe(item, mission)]);
  return new Map([
    ...entries(mission.slices, describeSlice),
    ...entries(mission.review.findings, describeRaised),
    ...entries(mission.validation.history, describeValidation),
    ...entries(featuresOf(mission), describeFeature),
    ...entries(mission.plan.contract.assertions, describeAssertion),
  ]);
}

export function missionLine(mission: Mission): string {
  const { status, reason } = statusOf(mission);
  return `${mission.id}: ${oneLine(mission.plan.goal.title, 200)} (${status}${reason ? `: ${oneLine(reason, 200)}` : ''})`;
}

export function describeMission(mission: Mission): string {
  const noted = (kind: 'fact' | 'decision' | 'failed_path'): string[] => notesOf(mission, kind).map(({ text }) => text);
  return lines(
    missionLine(mission),
    `Goal: ${oneLine(mission.plan.goal.text, 900)}`,
    ...branchFacts(mission),
    list('Outside events', arrivalFacts(mission, 10)),
    list('Facts', noted('fact')),
    list('Decisions', noted('decision')),
    list('Failed paths', noted('failed_path')),
    list(
      'Slices',
      mission.slices.map((slice) => sliceLine(slice, 160)),
    ),
    ids(
      'Assertions',
      mission.plan.contract.assertions.map(({ id }) => `${id} (${assertionStatus(mission, id)})`),
    ),
    ids(
      'Validations',
      mission.validation.history.map(({ id }) => id),
    ),
    ids(
      'Findings',
      mission.review.findings.map(({ id }) => id),
    ),
  );
}

/** Returns a sentence to append that names the slice or validation to which a piece of evidence belongs. */
export function sourceOf({ slices, validation: { history: validations } }: Mission, evidence: string): string {
  const source =
    slices.find(({ commands }) => commands.some(({ id }) => id === evidence)) ??
    validations.find(
      ({ trials, gathered }) => gathered.has(evidence) || trials.some((result) => result.evidence.id === evidence),
    );
  return source ? ` It belongs to ${source.id}.` : '';
}

function describeSlice(slice: Slice, mission: Mission): string {
  const { handoff, commands, undone } = slice;
  return lines(
    sliceLine(slice),
    undone && 'The owner has undone it.',
    list(
      'Changes',
      (handoff?.changes ?? []).map(({ kind, path }) => `${kind} ${path}`),
    ),
    list(
      'Commands',
      commands.map((each) => describeRun(each)),
    ),
    list('Failures', (handoff?.failures ?? []).map(describeFailure)),
    findingsFrom(mission, slice.id),
  );
}

function describeRaised(finding: RaisedFinding): string {
  const { source, weight, state, answer, evidence } = finding;
  return lines(
    describeFinding(finding),
    `It comes from ${source}, and is ${state === 'closed' ? 'closed' : `open (${weight})`}.`,
    answer && `Development said: ${answer}`,
    ids('Evidence', evidence),
  );
}

function describeValidation({ id, milestone, trials, verdicts, end }: Validation, mission: Mission): string {
  const outcome = end ? (end.failures.length > 0 ? 'failed' : 'passed') : 'under way';
  const judgements = Object.values(verdicts).flatMap(({ assertions }) => assertions);
  return lines(
    `${id}, ${milestone === null ? 'the gate' : `the validation of milestone ${milestone}`}: ${outcome}.`,
    list('Failures', (end?.failures ?? []).map(describeFailure)),
    list(
      'Checks',
      trials.map(({ trial, evidence }) => `${trial.subject}, ${describeRun(evidence)}`),
    ),
    list(
      'Judged',
      judgements.map(
        ({ id, passed, reason, evidence }) =>
          `${id} ${passed ? 'passed' : 'failed'} (${evidence.join(', ')}): ${reason}`,
      ),
    ),
    findingsFrom(mission, id),
  );
}

function describeFeature(feature: Feature, { slices, fixes }: Mission): string {
  return lines(
    `Feature ${feature.id} of milestone ${feature.milestone}: ${feature.status}.`,
    feature.description,
    list('Preconditions', feature.preconditions),
    list('Expected behaviour', feature.expectedBehavior),
    list('Verification', feature.verificationSteps),
    list('To fix', (fixes.get(feature.id) ?? []).map(describeFailure)),
    ids('Depends on', feature.dependsOn),
    ids('Fulfils', feature.fulfills),
    list(
      'Slices',
      slices.filter((slice) => slice.feature === feature.id).map((slice) => sliceLine(slice, 160)),
    ),
  );
}

function describeAssertion({ id, title, description, check, evidence }: Assertion, mission: Mission): string {
  const [result, waiver] = [mission.validation.results.get(id), mission.validation.waivers.get(id)];
  const proof = describeProof(mission, id);
  return lines(
    `${id}: ${title} (${assertionStatus(mission, id)})`,
    proof && `Proof, ${proof}.`,
    description,
    check ? `Check: ${check}` : evidence && `Evidence wanted: ${evidence}`,
    waiver && `The owner waived it: ${waiver}`,
    result && `Last tried in ${result.validation.id}: ${result.reason}`,
    ids(
      'Evidence',
      assertionEvidence(mission, id).map(({ evidence, label }) =>
        label ? `${evidence.id} (${label.toLowerCase()})` : evidence.id,
      ),
    ),
    ids(
      'Features',
      featuresOf(mission).flatMap((feature) => (feature.fulfills.includes(id) ? feature.id : [])),
    ),
  );
}

function sliceLine({ id, feature, handoff }: Slice, max?: number): string {
  return `${id} of ${feature}: ${handoff ? `${handoff.outcome}. Development said: ${oneLine(handoff.summary, max)}` : 'under way.'}`;
}

function findingsFrom({ review: { findings } }: Mission, id: string): string {
  return list('Findings', findings.filter(({ source }) => source === id).map(describeFinding));
}

function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

function list(title: string, items: string[]): string {
  return items.length > 0 ? [`${title}:`, ...items].join('\n- ') : '';
}

function ids(title: string, items: string[]): string {
  return items.length > 0 ? `${title}: ${items.join(', ')}` : '';
}
