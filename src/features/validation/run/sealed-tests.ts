import { type Failure, runKey } from '../../../core/evidence';
import { matcherOf } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { noLongerRun } from '../../proof/model/compare-runs';
import { isNamedAmong, matchTests, namesOf } from '../../proof/model/match-tests';
import { unitOf } from '../../proof/model/some-tests';
import type { Proof } from '../../proof/schema/proof';
import type { TestResult } from '../../proof/schema/test-run';
import { unaccepted } from '../model/due';
import { standingSeals } from '../model/proving';
import { storedRun } from './run-log';

/**
 * Fails if the mission now has fewer tests of its own than when an earlier milestone passed. The proof cannot see that,
 * since those tests are not on the starting tree.
 */
export function lostSealedTests({ mission, store }: Session, { plan, observations }: Proof): Failure[] {
  const { baseline } = mission.validation;
  const mayGo = plan.testsMayGo ?? plan.testsMayChange;
  const coversPath = matcherOf(mayGo);
  const testsOf = (id: string | undefined): TestResult[] => (id && storedRun(store, id)?.result.tests) || [];
  return observations.commands.flatMap(({ command: { name, command }, results }): Failure[] => {
    const passed = standingSeals(mission)
      .filter(({ milestone }) => milestone !== null)
      .flatMap(({ trials, experiments }) => {
        const run = trials.find(({ trial }) => trial.kind === 'command' && trial.subject === name);
        const waits = unaccepted(mission, experiments?.failures ?? []).some(({ subject }) => subject === name);
        return run ? [{ ...run, waits }] : [];
      });
    // A milestone can pass while its loss of tests waits for the owner, or with only the affected tests, so the
    // one before it still counts.
    const earlier = passed.slice(
      Math.max(
        0,
        passed.findLastIndex(({ waits, evidence }) => !waits && !evidence.partial),
      ),
    );
    const [first] = earlier;
    if (!first || results.final.problem) return [];
    const old = [testsOf(baseline?.runs.get(runKey(first.trial))?.id), results.baseline?.tests ?? []];
    const own = (tests: TestResult[]): TestResult[] => {
      const matches = old.map((each) => matchTests(tests, each));
      return tests.filter((test) => !matches.some((each) => each.has(test)));
    };
    // An old file that one of two runs left out says nothing. A file that the mission changed is never left out.
    const oldUnits = new Set(old.flat().map(unitOf));
    const alsoIn = (others: TestResult[], isPartial = false): ((test: TestResult) => boolean) => {
      const units = new Set([...observations.split.changed, ...others.map(unitOf)]);
      return (test) => !isPartial || units.has(unitOf(test)) || !oldUnits.has(unitOf(test));
    };
    const { tests: now, isSelection } = results.final;
    const lost = namesOf(
      earlier
        .flatMap(({ evidence: { id, partial } }) => {
          const before = testsOf(id);
          return noLongerRun(
            own(before).filter(alsoIn(now, isSelection)),
            own(now).filter(alsoIn(before, partial)),
            command,
          );
        })
        .filter((test) => !isNamedAmong(test, mayGo) && !(test.file !== undefined && coversPath(test.file))),
    );
    if (lost.length === 0) return [];
    const text = `${plural(lost.length, 'test')} that an earlier milestone passed with no longer ran: ${someOf(lost, 10, '; ')}`;
    return [
      {
        kind: 'weakened',
        subject: name,
        text,
        evidence: [first.evidence.id],
        parts: lost.map((test) => `fewer_tests ${test}`),
      },
    ];
  });
}
