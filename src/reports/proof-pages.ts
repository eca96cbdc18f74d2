import { arrivalFacts, branchFacts } from '../addons/threads/view/branch-facts';
import { statusOf } from '../app/status';
import { openReview } from '../core/calibration';
import { Role, ROLE_NAMES } from '../core/conversation';
import { describeEnding, describeFailure, type RaisedFinding, Validator } from '../core/evidence';
import { describeProgress, describeSpending, describeUsage } from '../core/figures';
import { openDoubts, openFindings, placeOf } from '../core/findings';
import { activeSlices, type Mission } from '../core/mission';
import { outsideAgent } from '../core/models/role-models';
import { assertionStatus } from '../core/status';
import { notesOf } from '../features/notes/schema/state';
import { describeViolation } from '../features/scope/view';
import { isGuard } from '../features/validation/model/checks';
import type { Validation } from '../features/validation/schema/state';
import { caughtFailures } from '../features/validation/view';
import { oneLine, someOf } from '../lib/text';
import { code, inline, list, page, section, table } from '../lib/write-markdown';
import { caveatsOf } from './caveats';

const OUTCOMES = { passed: 'passed', failed: '**failed**', failed_before: 'fails as it did before the mission' };

export function acceptancePage(mission: Mission): string {
  const validations = mission.validation.history.filter(
    (each) => each.end || each === mission.validation.history.at(-1),
  );
  return page(
    'Acceptance',
    "The runner records each piece of evidence itself. `longhaul evidence E1` shows one's whole output.",
    section('Assertions', assertionTable(mission) || 'The contract is not written yet.'),
    section('Validations', ...validations.map((each) => validationEntry(mission, each))),
  );
}

/** The result, fit to be a pull request's text. */
export function reportPage(mission: Mission): string {
  const { status, reason } = statusOf(mission);
  const {
    proof,
    validation: { history: validations },
    fence: { violations },
  } = mission;
  const last = proof ?? validations.findLast(({ end }) => end);
  const verdict = proof
    ? `**Done.** The gate passed on the final tree, ${code(proof.snapshot.slice(0, 12))}.`
    : `**Not done: ${status}.** ${inline(reason ?? '')}`.trim();
  const commands = (last?.trials ?? []).filter(({ trial }) => trial.kind === 'command');
  return page(
    inline(mission.plan.goal.title),
    `${verdict} ${describeProgress(mission)}.`,
    openReview(mission) && '**The owner has not reviewed the first slice yet.**',
    section(
      'Open doubts',
      openDoubts(mission).length > 0 && 'The last review did not show these with a command, so they did not block.',
      list(openDoubts(mission).map(describeFinding)),
    ),
    section('Worth knowing', list(caveatsOf(mission).map((caveat) => inline(caveat)))),
    section('Still failing', list((last?.end?.failures ?? []).map((failure) => inline(describeFailure(failure))))),
    section('Assertions', assertionTable(mission)),
    section('Origin and branch', list(branchFacts(mission).map((fact) => inline(fact)))),
    section('Outside events', list(arrivalFacts(mission).map((fact) => inline(fact)))),
    section('Waived by the owner', list([...mission.validation.waivers].map(([id, why]) => inline(`${id}: ${why}`)))),
    section(
      'Accepted by the owner',
      list([...mission.validation.accepted.values()].map((failure) => inline(describeFailure(failure)))),
    ),
    section(
      'Existing tests that changed, as the plan allows',
      list((last?.guards?.testChanges ?? []).slice(0, 100).map((each) => inline(describeFailure(each)))),
    ),
    section('The opening survey', list(sweeps(mission))),
    section("The project's commands", checkTable(commands)),
    section('Caught by validation, and sent back', list([...caughtFailures(mission), ...mended(mission)])),
    section(
      "Master's doubts when it planned",
      list((mission.planning.survey?.doubts ?? []).map((doubt) => inline(doubt))),
    ),
    section('Changes', changeList(mission)),
    section('Changed while the gate ran, so not part of the proof', list((proof?.end?.changedSince ?? []).map(code))),
    section('At the fence', list([...new Set(violations.map((each) => inline(describeViolation(each))))])),
    section(
      'Not in the snapshots, so beyond undo',
      list(mission.fence.skipped.map(({ path, why }) => `${code(path)}: ${inline(why)}`)),
    ),
    section(
      'Decisions',
      list(
        [...mission.instructions, ...notesOf(mission, 'decision').filter(({ relay }) => !relay)].map(({ text }) =>
          inline(text),
        ),
      ),
    ),
    section(
      'Backlog, outside the contract',
      list(
        openFindings(mission)
          .filter(({ weight }) => weight === 'backlog')
          .map(describeFinding),
      ),
    ),
    section('Left to do, as the agents noted', list(notesOf(mission, 'todo').map(({ text }) => inline(text)))),
    section('Time and cost', `${describeSpending(mission)}.`, usageTable(mission)),
  );
}

function assertionTable(mission: Mission): string {
  const rows = mission.plan.contract.assertions.map((assertion) => {
    const { id, title, check } = assertion;
    const result = mission.validation.results.get(id);
    const shown = (result?.evidence ?? [])
      .flatMap((each) => mission.evidence.get(each) ?? [])
      .map((evidence) => `${evidence.id}: ${code(oneLine(evidence.command, 120))} ${describeEnding(evidence)}`);
    const judged = result && !check ? [`Acceptance: ${inline(result.reason, 300)}`] : [];
    const status = assertionStatus(mission, id);
    const remarks = [
      !mission.notes.rebuilt && isGuard(mission, assertion) ? ' (a guard: it passed before the mission too)' : '',
      mission.validation.flaky.has(id) ? ' (**flaky**)' : '',
    ];
    return [
      inline(`${id}: ${title}`),
      `${status === 'failed' ? '**failed**' : status}${remarks.join('')}`,
      [...judged, shown.join('; ')].join(' '),
    ];
  });
  return table(['Assertion', 'Status', 'Evidence'], rows);
}

function checkTable(checks: Validation['trials']): string {
  const rows = checks.map(({ trial, outcome, evidence }) => [
    inline(trial.subject),
    OUTCOMES[outcome],
    `${evidence.id}: ${code(trial.command)}`,
  ]);
  return table(['What', 'Result', 'Evidence'], rows);
}

function validationEntry(
  { review: { findings } }: Mission,
  { id, milestone, snapshot, trials, idle, verdicts, end }: Validation,
): string {
  const result = end ? (end.failures.length > 0 ? 'failed' : 'passed') : 'under way';
  const passed = trials.filter(({ outcome }) => outcome === 'passed');
  const reviews = Validator.options.flatMap((validator) => {
    const verdict = verdicts[validator];
    const name = validator === 'scrutiny' ? 'Scrutiny' : 'Behaviour';
    const points = [
      ...(verdict?.assertions ?? []).map((each) =>
        inline(`${each.id} ${each.passed ? 'passed' : 'failed'}: ${each.reason}`),
      ),
      ...findings.filter(({ source, by }) => source === id && by === validator).map(describeFinding),
    ];
    return verdict ? [points.length > 0 ? `${name}:\n\n${list(points)}` : `${name} found nothing new.`] : [];
  });
  return [
    `### ${id}, ${milestone === null ? 'the gate' : `milestone ${inline(milestone)}`}: ${result}`,
    `On the tree ${code(snapshot.slice(0, 12))}.`,
    checkTable(trials.filter(({ outcome }) => outcome !== 'passed')),
    passed.length > 0 &&
      `Passed: ${passed.map(({ trial, evidence }) => `${inline(trial.subject)} (${evidence.id})`).join(', ')}.`,
    list((end?.failures ?? []).map((failure) => inline(describeFailure(failure)))),
    idle.length > 0 && `Not run, since their paths had not changed: ${inline(idle.join(', '))}.`,
    ...reviews,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeFinding(finding: RaisedFinding): string {
  const { id, kind, path, text, evidence, answer } = finding;
  const place = path ? ` at ${code(placeOf(finding))}` : '';
  const shown = evidence.length > 0 ? ` (shown by ${evidence.join(', ')})` : '';
  return `${id}, ${kind}${place}: ${inline(text)}${shown}${answer ? ` Development then said: ${inline(answer, 300)}` : ''}`;
}

function mended({ review: { findings } }: Mission): string[] {
  const closed = findings.filter(
    ({ by, state, answer }) => by === 'inspection' && state === 'closed' && answer !== undefined,
  );
  return closed.map(describeFinding);
}

function sweeps({ proof, planning: { survey } }: Mission): string[] {
  const isClean = proof && !proof.guards?.objections.some(({ kind }) => kind === 'survey');
  return (survey?.sweeps ?? []).map(
    ({ pattern, path, count }) =>
      `${code(pattern)} in ${code(path || '.')}: ${count} at the start${isClean ? ', 0 at the end' : ''}`,
  );
}

function changeList(mission: Mission): string {
  const changes = mission.proof?.end?.changes ?? activeSlices(mission).flatMap(({ handoff }) => handoff.changes);
  const firstOfEach = new Map(changes.toReversed().map(({ path, kind }) => [path, kind]));
  const lines = [...firstOfEach].sort().map(([path, kind]) => `- ${code(path)} ${kind}`);
  return someOf(lines, 300, '\n');
}

function usageTable(mission: Mission): string {
  const { spent, runner } = mission;
  const worker = (role: Role): string =>
    (role === 'development' && outsideAgent(mission)?.name) || (runner?.models[role] ?? '');
  const rows = Role.options
    .filter((role) => spent.byRole[role].inputTokens > 0)
    .map((role) => [ROLE_NAMES[role], inline(worker(role)), describeUsage(spent.byRole[role])]);
  return table(['Role', 'Model', 'Usage'], rows);
}
