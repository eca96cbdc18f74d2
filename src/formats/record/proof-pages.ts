import { openReview } from '../../domain/calibration';
import { Role, ROLE_NAMES } from '../../domain/conversation';
import { describeEnding, type Finding } from '../../domain/evidence';
import { openFindings } from '../../domain/findings';
import { type Mission, notesOf, standingSlices, type Validation } from '../../domain/mission';
import { assertionStatus, statusOf } from '../../domain/status';
import { oneLine, someOf } from '../../domain/text';
import { describeFailure, isShown, placeOf } from '../../domain/validation';
import { caveatsOf } from './caveats';
import { describeViolation } from './fence-lines';
import { describeProgress, describeSpending, describeUsage } from './figures';
import { code, inline, list, page, section, table } from './markdown';

const OUTCOMES = { passed: 'passed', failed: '**failed**', failed_before: 'fails as it did before the mission' };

export function acceptancePage(mission: Mission): string {
  const validations = mission.validations.filter((each) => each.end || each === mission.validations.at(-1));
  return page(
    'Acceptance',
    "The runner records each piece of evidence itself. `longhaul evidence E1` shows one's whole output.",
    section('Assertions', assertionTable(mission) || 'The contract is not written yet.'),
    section('Validations', ...validations.map(validationEntry)),
  );
}

/** The result, fit to be a pull request's text. */
export function reportPage(mission: Mission): string {
  const { status, reason } = statusOf(mission);
  const { proof, validations, violations } = mission;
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
      doubts(mission).length > 0 && 'Acceptance raised these without showing them, so they did not block.',
      list(doubts(mission)),
    ),
    section('Worth knowing', list(caveatsOf(mission).map((caveat) => inline(caveat)))),
    section('Still failing', list((last?.end?.failures ?? []).map((failure) => inline(describeFailure(failure))))),
    section('Assertions', assertionTable(mission)),
    section("The project's commands", trialTable(commands)),
    section('Caught by validation, and sent back', list(caught(mission))),
    section("Master's doubts when it planned", list((mission.survey?.doubts ?? []).map((doubt) => inline(doubt)))),
    section('Changes', changeList(mission)),
    section('Changed while the gate ran, so not part of the proof', list((proof?.end?.changedSince ?? []).map(code))),
    section('At the fence', list([...new Set(violations.map((each) => inline(describeViolation(each))))])),
    section(
      'Not in the snapshots, so beyond undo',
      list(mission.skipped.map(({ path, why }) => `${code(path)}: ${inline(why)}`)),
    ),
    section(
      'Decisions',
      list([...mission.instructions, ...notesOf(mission, 'decision')].map(({ text }) => inline(text))),
    ),
    section('Left to do, as the agents noted', list(notesOf(mission, 'todo').map(({ text }) => inline(text)))),
    section('Time and cost', `${describeSpending(mission)}.`, usageTable(mission)),
  );
}

function assertionTable(mission: Mission): string {
  const rows = mission.plan.contract.assertions.map(({ id, title, check }) => {
    const result = mission.results.get(id);
    const shown = (result?.evidence ?? [])
      .flatMap((each) => mission.evidence.get(each) ?? [])
      .map((evidence) => `${evidence.id}: ${code(oneLine(evidence.command, 120))} ${describeEnding(evidence)}`);
    const judged = result && !check ? [`Acceptance: ${inline(result.reason, 300)}`] : [];
    const status = assertionStatus(mission, id);
    return [inline(`${id}: ${title}`), status === 'failed' ? '**failed**' : status, [...judged, ...shown].join('; ')];
  });
  return table(['Assertion', 'Status', 'Evidence'], rows);
}

function trialTable(trials: Validation['trials']): string {
  const rows = trials.map(({ trial, outcome, evidence }) => [
    inline(trial.subject),
    OUTCOMES[outcome],
    `${evidence.id}: ${code(trial.command)}`,
  ]);
  return table(['What', 'Result', 'Evidence'], rows);
}

function validationEntry({ id, milestone, snapshot, trials, verdict, end }: Validation): string {
  const result = end ? (end.failures.length > 0 ? 'failed' : 'passed') : 'under way';
  const passed = trials.filter(({ outcome }) => outcome === 'passed');
  const reviewed = [
    ...(verdict?.assertions ?? []).map((each) =>
      inline(`${each.id} ${each.passed ? 'passed' : 'failed'}: ${each.reason}`),
    ),
    ...(verdict?.findings ?? []).map(describeFinding),
  ];
  return [
    `### ${id}, ${milestone === null ? 'the gate' : `milestone ${inline(milestone)}`}: ${result}`,
    `On the tree ${code(snapshot.slice(0, 12))}.`,
    trialTable(trials.filter(({ outcome }) => outcome !== 'passed')),
    passed.length > 0 &&
      `Passed: ${passed.map(({ trial, evidence }) => `${inline(trial.subject)} (${evidence.id})`).join(', ')}.`,
    list((end?.failures ?? []).map((failure) => inline(describeFailure(failure)))),
    verdict && (reviewed.length > 0 ? `Acceptance:\n\n${list(reviewed)}` : 'Acceptance found nothing wrong.'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeFinding(finding: Finding): string {
  const place = finding.path ? ` at ${code(placeOf(finding))}` : '';
  const shown = isShown(finding) ? ` (shown by ${finding.evidence.join(', ')})` : '';
  return `${finding.kind}${place}: ${inline(finding.text)}${shown}`;
}

export function caught({ fixes }: Mission): string[] {
  return [...fixes].flatMap(([fix, failures]) =>
    failures.map((failure) => `${inline(describeFailure(failure))}, taken up by ${inline(fix)}`),
  );
}

function doubts(mission: Mission): string[] {
  return [
    ...new Set(
      openFindings(mission)
        .filter((finding) => !isShown(finding))
        .map(describeFinding),
    ),
  ];
}

function changeList(mission: Mission): string {
  const changes = mission.proof?.end?.changes ?? standingSlices(mission).flatMap(({ handoff }) => handoff.changes);
  const firstOfEach = new Map(changes.toReversed().map(({ path, kind }) => [path, kind]));
  const lines = [...firstOfEach].sort().map(([path, kind]) => `- ${code(path)} ${kind}`);
  return someOf(lines, 300, '\n');
}

function usageTable({ spent, runner }: Mission): string {
  const rows = Role.options
    .filter((role) => spent.byRole[role].inputTokens > 0)
    .map((role) => [ROLE_NAMES[role], inline(runner?.models[role] ?? ''), describeUsage(spent.byRole[role])]);
  return table(['Role', 'Model', 'Usage'], rows);
}
