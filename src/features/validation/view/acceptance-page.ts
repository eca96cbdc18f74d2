import { describeEnding, describeFailure, type RaisedFinding, Validator } from '../../../core/evidence';
import { openDoubts, placeOf } from '../../../core/findings';
import type { Mission } from '../../../core/mission';
import { assertionProof, assertionStatus } from '../../../core/status';
import { asSentences, oneLine, plural, someOf, type Translate } from '../../../lib/text';
import { code, inline, list, page, section, table } from '../../../lib/write-markdown';
import type { Validation } from '../schema/state';
import { assertionEvidence, proofLegend, showsNothingNew } from './proof-words';

const OUTCOMES = {
  passed: 'passed',
  failed: '**failed**',
  failed_before: 'fails as it did before the mission',
  unchecked: '**could not be used**',
};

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

/** Tabulates each assertion's status, proof and evidence, and explains the kinds of proof below. */
export function assertionTable(mission: Mission): string {
  const rows = mission.plan.contract.assertions.map(({ id, title, check }) => {
    const result = mission.validation.results.get(id);
    const shown = assertionEvidence(mission, id).map(({ evidence, label }, at, all) => {
      const command =
        at > 0 && evidence.command === all[0]?.evidence.command ? 'it' : code(oneLine(evidence.command, 120));
      return `${evidence.id}${label ? `, ${label.toLowerCase()}` : ''}: ${command} ${describeEnding(evidence)}`;
    });
    const judged = result && !check ? [`Acceptance: ${inline(result.reason, 300)}`] : [];
    const [status, proof] = [assertionStatus(mission, id), assertionProof(mission, id)];
    const remarks = [proof ? ` (${proof})` : '', mission.validation.flaky.has(id) ? ' (**flaky**)' : ''];
    return [
      inline(`${id}: ${title}`),
      `${status === 'failed' ? '**failed**' : status}${remarks.join('')}`,
      [...judged, shown.join('; ')].join(' '),
    ];
  });
  return [table(['Assertion', 'Status', 'Evidence'], rows), list(proofLegend(mission))].filter(Boolean).join('\n\n');
}

export function checkTable(checks: Validation['trials']): string {
  const rows = checks.map(({ trial, ranAs, outcome, evidence }) => [
    inline(trial.subject),
    ranAs && outcome !== 'passed' ? `ran in ${code(ranAs.command)}, which did not pass` : OUTCOMES[outcome],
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
      ...findings.filter(({ source, by }) => source === id && by === validator).map(findingItem),
    ];
    return verdict ? [points.length > 0 ? `${name}:\n\n${list(points)}` : `${name} found nothing new.`] : [];
  });
  return [
    `### ${id}, ${milestone === null ? 'the gate' : `milestone ${inline(milestone)}`}: ${result}`,
    `On the tree ${code(snapshot.slice(0, 12))}.`,
    checkTable(trials.filter(({ outcome }) => outcome !== 'passed')),
    passed.length > 0 &&
      `Passed: ${passed.map(({ trial, evidence }) => `${inline(trial.subject)} (${evidence.id})`).join(', ')}.`,
    trials.some(({ evidence }) => evidence.partial) &&
      'Only the tests that the change can affect ran here. The last milestone and the gate run all.',
    list((end?.failures ?? []).map((failure) => inline(describeFailure(failure)))),
    idle.length > 0 && `Not run, since their paths had not changed: ${inline(idle.join(', '))}.`,
    ...reviews,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function findingItem(finding: RaisedFinding): string {
  const { id, kind, path, text, evidence, answer } = finding;
  const place = path ? ` at ${code(placeOf(finding))}` : '';
  const shown = evidence.length > 0 ? ` (shown by ${evidence.join(', ')})` : '';
  return `${id}, ${kind}${place}: ${inline(text)}${shown}${answer ? ` Development then said: ${inline(asSentences(answer), 300)}` : ''}`;
}

export function caughtFailures({ fixes }: Mission): string[] {
  return [...fixes].flatMap(([fix, failures]) =>
    failures
      .filter(({ kind }) => kind !== 'event' && kind !== 'conflict')
      .map((failure) => `${inline(describeFailure(failure))}, taken up by ${inline(fix)}`),
  );
}

/** Returns the content of a validation's `synthesis.json`. */
export function synthesisRecord(
  { id, milestone, snapshot, trials, idle, experiments, guards, verdicts }: Validation,
  end: NonNullable<Validation['end']>,
): unknown {
  return {
    validation: id,
    milestone,
    status: end.failures.length > 0 ? 'failed' : 'passed',
    at: end.at,
    snapshot,
    commands: trials.map(({ trial, outcome, proof, evidence }) => ({
      ...trial,
      outcome,
      proof,
      exitCode: evidence.exitCode,
      evidence: evidence.id,
    })),
    notRun: idle,
    testChanges: guards?.testChanges ?? [],
    tests: experiments?.tests ?? null,
    scrutiny: verdicts.scrutiny ?? null,
    behaviour: verdicts.behaviour ?? null,
    failures: end.failures,
  };
}

/** Returns warnings about what the validations have not proven. The report has a place of its own for each. */
export function proofCaveats(mission: Mission, t: Translate): string[] {
  const { history, waivers } = mission.validation;
  const doubts = openDoubts(mission).length;
  const checks = history.findLast(({ end }) => end)?.trials.filter(({ ranAs }) => !ranAs) ?? [];
  return [
    ...(showsNothingNew(mission) ? [t('No new behaviour was shown: every check also passes without the change.')] : []),
    ...(waivers.size > 0 ? [t('Waived, so not proven: {0}.', someOf([...waivers.keys()], 10, ', ', t))] : []),
    ...(doubts > 0 ? [t('Acceptance has {0}.', plural(doubts, 'open doubt', t))] : []),
    ...checks.flatMap(({ trial: { subject }, outcome, evidence: { id } }) => {
      if (outcome === 'unchecked') return t('{0} could not be used, so it checked nothing ({1}).', subject, id);
      return outcome === 'failed_before' ? t('{0} still fails as it did before the mission ({1}).', subject, id) : [];
    }),
  ];
}

/** Returns warnings about how the validations went. */
export function validationCaveats(mission: Mission, t: Translate): string[] {
  const { history, flaky } = mission.validation;
  const isUnserved =
    mission.plan.project.services.length === 0 &&
    [...mission.evidence.values()].some(({ by, kind }) => by === 'acceptance' && kind !== 'command');
  return [
    ...(mission.notes.rebuilt && history.length > 0
      ? [
          t(
            'The mission was rebuilt from its files. Work from before that was checked again, but no review or guard saw its diff.',
          ),
        ]
      : []),
    ...(isUnserved ? [t('No service is declared, so Acceptance tried a server that Longhaul did not start.')] : []),
    ...(flaky.size > 0 ? [t('Flaky, with both results on one tree: {0}.', someOf([...flaky], 10, ', ', t))] : []),
  ];
}
