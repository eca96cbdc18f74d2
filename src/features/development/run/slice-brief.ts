import { ownAssertions } from '../../../core/checks';
import type { Failure, RaisedFinding } from '../../../core/evidence';
import { describeFinding } from '../../../core/findings';
import { activeSlices, changedPathsOf, type Mission } from '../../../core/mission';
import { type Assertion, type Feature, filesOf } from '../../../core/plan';
import { isAdded, isWaiting } from '../../../core/queue';
import { bullets, describeAssertion, describeScope, section, sections, share } from '../../../engine/prompt-text';
import { showEvidence } from '../../../engine/tools/show-evidence';
import { oneLine, someOf, wholeSentences } from '../../../lib/text';
import { type OutputOf, todoList } from '../../context/run/recap';
import { termsOf } from '../../planning/model/files/terms';
import { resultsBeside } from '../../validation/model/known-results';
import { featuresBehind } from './features-behind';

const CLEAN_CHECKOUT =
  'The runner uses a clean checkout with a fresh install, which lacks anything that you put in a file that git ignores.';

const ADVICE: Partial<Record<Failure['kind'], string>> = {
  weakened:
    'The old tests, and the old lint and build settings, must pass on your code as they were, and no fewer tests may run. If the goal needs this change, keep ' +
    'it and say why in your handoff: the owner then decides. If not, restore what is named here, and fix the code.',
  assertion: CLEAN_CHECKOUT,
  command: CLEAN_CHECKOUT,
  unstable: 'Run the build and the tests yourself, so that the files are as they leave them, or stop them rewriting.',
  doubt: 'No command has shown these. Fix what is really wrong, and say in your handoff why the rest is not.',
  event:
    'The events are quoted in this conversation, and recall gives all of each. If one needs no change, say why in your handoff.',
  conflict: 'Keep what both sides meant, and leave no marker. Do not use git to merge or commit: the runner does that.',
  hook: "Make the project's own hooks pass. If one cannot, say why in your handoff: only the owner can accept that.",
  todo: 'Do this work if the goal needs it. If the note is for later, keep it and say so in your handoff.',
  leftover: 'Finish or remove these. If one must stay, say why in your handoff: only the owner can accept that.',
};

/** Successive briefs rotate through these wordings, because identical briefs lead a model to repeat its replies. */
const WORDINGS = [
  { truth: 'What must be true afterwards', close: 'Do the work with your tools, then call handoff.' },
  {
    truth: 'It is finished when',
    close: 'See what this one needs, which may differ from the last. Then call handoff.',
  },
  { truth: 'What the runner will hold you to', close: 'Make only the changes that this needs, and end with handoff.' },
  { truth: 'Its done criteria', close: 'Start from the code as it is now. When the work is whole, call handoff.' },
] as const;

/** Builds Development's assignment. The goal and the to-do list come last, where a model pays most attention. */
export function sliceBrief(mission: Mission, feature: Feature, outputOf: OutputOf): string {
  const failures = mission.fixes.get(feature.id);
  const review = mission.review.revisions.get(feature.id);
  // In a mission's only slice, the goal was given just above, and there is no other feature to mention.
  const isOnly = mission.features.length === 1 && mission.slices.length === 1 && mission.context.results.length === 0;
  const { truth, close } = WORDINGS[(mission.slices.length - 1) % WORDINGS.length] ?? WORDINGS[0];
  return sections(
    `# Assignment: ${feature.id}\n${feature.description}`,
    section('Preconditions', bullets(feature.preconditions)),
    section('Expected behaviour', bullets(feature.expectedBehavior)),
    section('How to verify it', bullets(feature.verificationSteps)),
    section('What failed', failures && describeFailures(mission, failures, outputOf)),
    section('What did not fail in that validation', failures && bullets(resultsBeside(mission, failures))),
    section(
      'The work that this corrects',
      bullets(featuresBehind(mission, feature).map((each) => describeWork(mission, each))),
    ),
    review && `What to change is in the owner's review of ${review.slice}, above.`,
    section(truth, bullets(ownAssertions(mission, feature).map(describeDuty))),
    section('Files', isOnly ? describeScope(mission) : describeFiles(mission, feature)),
    isLastWithDocs(mission, feature) && 'Bring up to date any doc that the mission has outdated.',
    section(
      'Existing tests that you may change',
      !failures?.some(({ kind }) => kind === 'weakened') && termsOf(mission.plan).testsMayChange.join(', '),
    ),
    passedMilestone(mission, feature),
    parkedWork(mission, feature),
    section(
      'Where this stands',
      !isOnly && `The goal: ${oneLine(mission.plan.goal.title, 300)}\n${todoList(mission, mission.context.hasWorked)}`,
    ),
    close,
  );
}

function describeDuty(assertion: Assertion): string {
  const mustFail = assertion.check && assertion.kind === 'new';
  return `${describeAssertion(assertion)}${mustFail ? '\nThe check must fail on the old files, even with any tests that you add.' : ''}`;
}

/** Says that the previous slice's milestone has passed, if this feature belongs to another. */
function passedMilestone(mission: Mission, feature: Feature): string | false {
  const previous = activeSlices(mission).at(-1)?.feature;
  const milestone = mission.features.find(({ id }) => id === previous)?.milestone ?? feature.milestone;
  return (
    milestone !== feature.milestone &&
    mission.validation.sealed.has(milestone) &&
    `Milestone "${milestone}" has passed.`
  );
}

/** Says what became of the previous slice's files, if its feature has been set aside. */
function parkedWork(mission: Mission, feature: Feature): string | false {
  const previous = activeSlices(mission).at(-1);
  if (!previous || previous.feature === feature.id || !mission.patrol.parked.has(previous.feature)) return false;
  return (
    previous.handoff.changes.length > 0 && `${previous.feature} waits for the owner. Its changes stay in your files.`
  );
}

/** Whether this is the last planned feature of a mission that minds the docs. */
function isLastWithDocs(mission: Mission, feature: Feature): boolean {
  const isLast = !mission.features.some((each) => each !== feature && isWaiting(mission, each));
  return isLast && !isAdded(mission, feature.id) && mission.options.docs && termsOf(mission.plan).docs;
}

function describeFiles(mission: Mission, feature: Feature): string {
  const own = filesOf(feature);
  const later = mission.features.filter((each) => each !== feature && isWaiting(mission, each)).slice(0, 10);
  const theirs = [...new Set(later.flatMap(filesOf))].filter((path) => !own.includes(path));
  const named = [
    ...(own.length > 0 ? [`This assignment names: ${someOf(own, 20)}`] : []),
    ...(theirs.length > 0 ? [`Later features name, though this one may need them too: ${someOf(theirs, 10)}`] : []),
  ];
  return [bullets(named), describeScope(mission)].filter(Boolean).join('\n');
}

/** Describes a feature that was handed off, for a conversation that may never have seen it. */
function describeWork(mission: Mission, { id, description, expectedBehavior }: Feature): string {
  const slices = activeSlices(mission).filter(({ feature }) => feature === id);
  const paths = changedPathsOf(slices);
  return [
    `${id}: ${wholeSentences(description, 1200)}`,
    ...expectedBehavior.slice(0, 8).map((each) => wholeSentences(each, 300)),
    ...(paths.length > 0 ? [`It changed: ${someOf(paths, 10)}`] : []),
  ].join('\n');
}

/** Describes failures for Development, with the command output of as many as there is room for. */
export function describeFailures(mission: Mission, failures: Failure[], outputOf: OutputOf): string {
  const room = Math.min(share(mission, 0.15), 24_000);
  const detailed = Math.min(failures.length, Math.ceil(room / 2000));
  const shown = new Set<string>();
  const described = failures.map(({ subject: path, line, text, evidence: [id] }, index) => {
    const subject = `${path}${line ? `:${line}` : ''}`;
    const evidence = id === undefined ? undefined : mission.evidence.get(id);
    if (!evidence) return `${subject}: ${text}`;
    if (index >= detailed || shown.has(evidence.id)) return `${subject}: ${text} (${evidence.id})`;
    shown.add(evidence.id);
    const result = showEvidence(evidence, outputOf(evidence.id), Math.floor(room / detailed));
    return `${subject}: ${text}\n${evidence.by === 'runner' || evidence.kind === 'http' ? '' : `$ ${evidence.command}\n`}${result}`;
  });
  const advice = [...new Set(failures.flatMap(adviceFor))];
  return sections(someOf(described, 40, '\n\n'), ...advice);
}

/** What the owner has sent back gets their words in place of the usual advice, which offers to keep it. */
function adviceFor({ kind, refusal }: Failure): string[] {
  const advice =
    refusal === undefined ? ADVICE[kind] : `The owner does not accept this, so fix it. They said: ${refusal}`;
  return advice === undefined ? [] : [advice];
}

/** Builds the message that gives Development new review findings between its steps. */
export function describeNewFindings(findings: RaisedFinding[]): string {
  const advice =
    'Fix what is really wrong, along with your assignment. In your handoff, say what now holds and not what the earlier draft did. If one is mistaken, say why there.';
  return section('Review findings on earlier work', sections(bullets(findings.map(describeFinding)), advice));
}
