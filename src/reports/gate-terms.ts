import { allChecks } from '../core/checks';
import { describeDuration } from '../core/figures';
import type { Mission } from '../core/mission';
import { termsOf } from '../features/planning/model/files/terms';
import { plural } from '../lib/text';

/** What the gate asks besides the contract, and what the plan lets off. The text is not escaped. */
export function gateTerms({ plan, options, runner, planning: { survey } }: Mission): string[] {
  const { testsMayChange, docs, mocks } = termsOf(plan);
  const needsBrowser = plan.contract.assertions.some(({ surface, check }) => surface === 'ui' && !check);
  return [
    testsMayChange.length > 0
      ? `Guards the existing tests, except for ${testsMayChange.join(', ')}`
      : 'Guards every existing test',
    ...(survey?.sweeps ?? []).map(
      ({ pattern, path, count }) =>
        `Needs no match of /${pattern}/ in ${path || 'the repository'}; there ${count === 1 ? 'is' : 'are'} ${count} now`,
    ),
    `Refuses stubs, TODOs, debug lines, fake data and scratch files that the mission added${mocks ? `. Mocks allowed: ${mocks}` : ''}`,
    docs && options.docs ? 'Needs the docs updated' : 'Needs no change to the docs',
    ...(needsBrowser && runner?.browser === null
      ? ['Needs Chrome, Edge or Chromium to try the pages, and none was found']
      : []),
  ];
}

export function expectedTime(mission: Mission): string {
  const commands = [...new Set(allChecks(mission).map(({ command }) => command))];
  const known = commands.flatMap((command) => mission.validation.timings.get(command) ?? []);
  if (known.length === 0) return 'Expected test time: not known until the baseline has run.';
  const unknown = commands.length - known.length;
  const time = describeDuration(Math.ceil(known.reduce((sum, seconds) => sum + seconds)));
  return `Expected test time: ${time} for one full validation${unknown > 0 ? `, and ${plural(unknown, 'command')} not measured yet` : ''}.`;
}
