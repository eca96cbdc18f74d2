import { assertionsOf, checksOf, ownAssertions } from '../../../core/checks';
import { type CheckCommand, describeFailure, type RaisedFinding } from '../../../core/evidence';
import { describeFinding, fixedSliceFindings, openFindings } from '../../../core/findings';
import { isToolOutput } from '../../../core/generated-paths';
import { activeSlices, featureById, type FinishedSlice, type Mission, type Slice } from '../../../core/mission';
import type { Assertion, Feature } from '../../../core/plan';
import { hasWorkLeft, isWaiting } from '../../../core/queue';
import { BASE_REF, type FileChange } from '../../../core/snapshot';
import { bullets, describeAssertion, section, sections, share } from '../../../engine/prompt-text';
import { excerpt, oneLine, someOf, wholeSentences } from '../../../lib/text';
import { termsOf } from '../../planning/model/files/terms';
import { assertionsForShell, assertionsToJudge, assertionsToRetry, bentTestsOf, firstPathOf } from '../model/checks';
import { ownersFailures } from '../model/due';
import type { InterimResults } from '../model/early-review';
import { commandResults, describeCommandResult, OUTCOMES } from '../model/known-results';
import { doubtsIn, earlyFeatures, laterSlices } from '../model/overlap';
import { requiredEvidence } from '../model/verdict';
import { rewrittenTestFiles } from '../schema/proof-record';
import type { CheckResult, Validation } from '../schema/state';

/** What a reviewer is shown of the work. It has none of Development's own account of it. */
export interface Work {
  changes: FileChange[];
  diff: string;
  /** The diff since the work was last reviewed. If it is given, `diff` is only context for it. */
  sinceReview?: string;
  /** The slices that a slice review has read, whose tests and docs the diff leaves out. */
  inspected?: string[];
  /** Lines of the diff that the owner wrote, in files that the mission changed too. */
  ownersLines?: string[];
}

/** The goal and the features are worded as orders, so this tells a reviewer not to carry them out. */
const REVIEW = 'Your only task is to review this finished work, changing nothing. Read the diff, then call verdict.';

const SHARED_MACHINE = 'Other tests run on this machine meanwhile, so a busy port or a locked database is no defect.';
const ALREADY_RUN = 'Already run on these files, so do not run these again';

const PROOFS = { 'red-green': 'passed, and fails without the change', kept: 'passed, as it did before the change' };

const SERVICES_ONLY =
  'Use these, and no server of your own. They run in your checkout, so they see test files that you add.';

const MAX_PAGE = 4000;
const MAX_COMMAND = 200;

export function scrutinyBrief(mission: Mission, validation: Validation, work: Work, interim?: InterimResults): string {
  const { milestone, trials, experiments } = validation;
  const features = mission.features.filter(
    (each) => each.status !== 'cancelled' && (milestone === null || each.milestone === milestone),
  );
  const { findings, reversals } = mission.review;
  const undecided = reversals.map(({ later }) => later);
  const demands = findings.filter((each) => each.weight === 'blocks' && !undecided.includes(each)).slice(-20);
  return sections(
    milestone === null ? '# Final review of the whole mission' : `# Review of milestone "${milestone}"`,
    section('What the developer was asked to do', bullets(features.map(describeFeature))),
    section(
      'Also in this diff, and reviewed with a later milestone',
      bullets(earlyFeatures(mission, validation).map(describeBriefly)),
    ),
    stillToCome(mission, laterSlices(mission, validation)),
    interim
      ? section(
          'The runner is running these, and the milestone fails if one does. Do not run them yourself',
          bullets(checksOf(mission, validation).map((each) => describeCheck(mission, each, 'must pass'))),
        )
      : section(ALREADY_RUN, bullets(trials.map((each) => describeCheckResult(mission, each)))),
    section(
      'Old tests that fail on the new code or are gone: the plan allows that, so see that none hides a regression',
      bullets((experiments?.tests.allowedTests ?? []).slice(0, 40)),
    ),
    section(
      'The developer wrote the tests for these. Try each once with inputs of your own, and list it in "assertions"',
      bullets(assertionsToRetry(mission, validation, interim).map(describeWithoutCheck)),
    ),
    section(
      'No check decides these. Try each for real, with no mock, and list it in "assertions"',
      bullets(assertionsForShell(mission, validation).map((each) => describeClaim(each, validation))),
    ),
    section(
      'Earlier demands, said to be met. If you ask for the opposite of one, give its id in "reverses"',
      bullets(demands.map(describeFinding)),
    ),
    section('Found in these slices earlier, and said to be fixed', bullets(fixedEarlier(mission, features))),
    section(
      'Open doubts. Show each with a command as a finding, or list it in "cleared" if it is wrong or fixed',
      bullets(doubtsIn(mission, validation).slice(-20).map(describeFinding)),
    ),
    backlog(mission),
    section(
      'The owner decides on these, so they are no findings',
      bullets(ownersFailures(mission, validation).slice(0, 20).map(describeFailure)),
    ),
    section(
      'Old tests were edited or removed in these files, so see that none was weakened',
      someOf(rewrittenTestFiles(experiments?.tests), 50, '\n'),
    ),
    describeWork(mission, work),
    mission.validation.place?.kind === 'checkout' &&
      `\`git show ${BASE_REF}:PATH\` gives a file as it was before the mission.`,
    (interim !== undefined || laterSlices(mission, validation).length > 0) && SHARED_MACHINE,
    mission.options.docs &&
      termsOf(mission.plan).docs &&
      !hasWorkLeft(mission) &&
      laterSlices(mission, validation).length === 0 &&
      'See also that the docs still describe the code as it now is.',
    REVIEW,
  );
}

/** `page` is the structure of the service's first page, if it is known. */
export function behaviourBrief(mission: Mission, validation: Validation, running: boolean, page = ''): string {
  const { milestone } = validation;
  const toJudge = assertionsToJudge(mission, validation);
  const services = mission.plan.project.services.map(({ name, port }) =>
    port ? `${name}: http://localhost:${port}` : name,
  );
  return sections(
    milestone === null ? '# Final trial of the whole mission' : `# Trial of milestone "${milestone}"`,
    section('Services that are running for you', running && `${bullets(services)}\n${SERVICES_ONLY}`),
    section(
      `The page at ${firstPathOf(toJudge)}, as it first loads`,
      excerpt(page, Math.min(share(mission, 0.05), MAX_PAGE), () => '[…]'),
    ),
    section(ALREADY_RUN, bullets(commandResults(validation))),
    section('Mocks that the owner allows', termsOf(mission.plan).mocks),
    backlog(mission),
    section('Assertions for you to judge', bullets(toJudge.map((each) => describeClaim(each, validation)))),
    milestone === null &&
      toJudge.length < assertionsOf(mission, null).length &&
      'Only these are left: the others are decided by their checks, or have passed on these same files.',
    'Try each of these assertions, then call verdict.',
  );
}

export function inspectionBrief(mission: Mission, slices: FinishedSlice[], work: Work): string {
  const features = [...new Set(slices.map(({ feature }) => featureById(mission, feature)))];
  const assertions = new Set(features.flatMap((feature) => ownAssertions(mission, feature)));
  const last = mission.slices.findLastIndex(({ id }) => id === slices.at(-1)?.id);
  return sections(
    `# Review of ${slices.length > 1 ? 'slices' : 'slice'} ${slices.map(({ id }) => id).join(', ')}`,
    section('What the developer was asked to do', features.map(describeFeature).join('\n\n')),
    section('What must be true afterwards', bullets([...assertions].map(describeAssertion))),
    stillToCome(mission, mission.slices.slice(last + 1)),
    backlog(mission),
    describeWork(mission, work),
    REVIEW,
  );
}

function describeFeature({ id, description, expectedBehavior }: Feature): string {
  return [`${id}: ${description}`, ...expectedBehavior].join('\n');
}

function describeWithoutCheck({ id, title, description }: Assertion): string {
  return describeAssertion({ id, title, description });
}

function describeClaim(assertion: Assertion, validation: Validation): string {
  const bentTests = bentTestsOf(validation).get(assertion.id);
  const need = requiredEvidence(assertion);
  return [
    describeAssertion(assertion),
    bentTests &&
      `Do not rely on its check. These tests proved it at an earlier milestone, and now pass only because they were edited: ${someOf(bentTests, 10, '; ')}`,
    need && `To pass, it needs ${need}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** `unseen` are the slices whose work the reviewer's files do not have. */
function stillToCome(mission: Mission, unseen: Slice[]): string {
  const isToCome = (each: Feature): boolean =>
    isWaiting(mission, each) || unseen.some(({ feature }) => feature === each.id);
  const later = mission.features.filter(isToCome).slice(0, 20);
  return section('Still to come, so not missing', bullets(later.map(describeBriefly)));
}

function describeBriefly({ id, description }: Feature): string {
  return `${id}: ${inShort(description, 120)}`;
}

function backlog(mission: Mission): string {
  const filed = openFindings(mission).filter(({ weight }) => weight === 'backlog');
  return section('Already in the backlog, so do not show or report these again', bullets(latestInShort(filed)));
}

/** A slice review's finding is closed as soon as its file changes, so nobody has yet seen that it is fixed. */
function fixedEarlier(mission: Mission, features: Feature[]): string[] {
  const slices = activeSlices(mission).filter(({ feature }) => features.some(({ id }) => id === feature));
  return latestInShort(fixedSliceFindings(mission).filter(({ source }) => slices.some(({ id }) => id === source)));
}

function latestInShort(findings: RaisedFinding[]): string[] {
  return findings.slice(-20).map((each) => describeFinding({ ...each, text: oneLine(each.text, 200) }));
}

/** Returns the first sentences on one line. A very long sentence is cut between words. */
function inShort(text: string, length: number): string {
  return wholeSentences(oneLine(text), length).replace(/ \S{0,30}…$/, ' …');
}

function describeWork(
  { development: { ignored } }: Mission,
  { changes, diff, sinceReview, inspected = [], ownersLines = [] }: Work,
): string {
  const files = changes.map(
    ({ kind, path }) => `${kind} ${path}${isToolOutput(path) ? ' (generated, so not in the diff)' : ''}`,
  );
  const isAgain = sinceReview !== undefined;
  return sections(
    section('Files changed', someOf(files, 200, '\n') || 'None.'),
    section('Written too, but ignored by git and so not in the diff', someOf([...ignored], 50, '\n')),
    section(
      'Changed since the last review: look hardest at this',
      isAgain && (withPlainHeadings(sinceReview) || 'No source file.'),
    ),
    section(isAgain ? 'For context, source in which the rest was reviewed before' : 'Diff', withPlainHeadings(diff)),
    inspected.length > 0 &&
      `That diff has all of the source. It leaves out the tests and docs of ${someOf(inspected, 20)}, which another review has read.`,
    section('In that diff, but written by the owner meanwhile and not under review', someOf(ownersLines, 40, '\n')),
  );
}

/**
 * Replaces git's file headers, which cost tokens and whose a/ and b/ prefixes end up in the paths of findings. No line
 * of a hunk can match, since each begins with a space, + or -.
 */
function withPlainHeadings(diff: string): string {
  return diff.replace(
    /^diff --git a\/(.+) b\/\1\n(?:(?:index|new file mode|deleted file mode) .*\n)*(?:--- .*\n\+\+\+ .*\n)?/gm,
    '### $1\n',
  );
}

function describeCheckResult(mission: Mission, result: CheckResult): string {
  const { trial, outcome, proof } = result;
  if (trial.kind === 'command') return describeCommandResult(result);
  return describeCheck(mission, trial, outcome === 'passed' && proof ? PROOFS[proof] : OUTCOMES[outcome]);
}

/** A long check is left out, since its start tells less than the assertion's own words do. */
function describeCheck({ plan }: Mission, { kind, subject, command }: CheckCommand, result: string): string {
  const assertion = kind === 'assertion' && plan.contract.assertions.find(({ id }) => id === subject);
  if (!assertion) return `${subject} ${result}: ${oneLine(command, MAX_COMMAND)}`;
  const isShort = command.length <= MAX_COMMAND && !command.includes('\n');
  const detail = isShort
    ? `Check: ${command}`
    : `${inShort(assertion.description ?? '', 300)} (recall gives its check)`;
  return `${subject} (${assertion.title}) ${result}. ${detail.trim()}`;
}
