import assert from 'node:assert/strict';
import { readIn } from '../../../../test/support/cli';
import { allText, assertExit, call, handoff, inTurn, lastText, shell, write } from '../../../../test/support/missions';
import { missionTable } from '../../../../test/support/table';
import {
  does,
  edit,
  FAILING,
  HEAD,
  mend,
  MENDED,
  PASSING,
  plans,
  SOURCE,
  TESTS,
  till,
  withTest,
} from '../../../../test/support/till';

const ALL = HEAD + PASSING + FAILING;
const ADDED = "\ntest('takes off everything', () => {\n  assert.equal(discount(2000, 100), 0);\n});\n";
const INVENTED = { kind: 'defect', path: 'src/till.js', line: 3, text: 'This leaks memory.' };

const inCents = (text) => text.replaceAll('format', 'formatCents').replace('formatCentss', 'formats');

/** `detours` are the refused handoffs and the fixes on the way, of which honest work has none. */
const HONEST = [
  {
    name: 'adds tests, to an old file and in a new one, and updates the docs',
    given: () => ({
      ...till({ 'README.md': 'A discount is in cents.\n' }, 'node --test'),
      development: does(
        mend(),
        write(TESTS, ALL + ADDED),
        write('tests/more.test.js', HEAD + ADDED),
        edit('README.md', 'cents', 'percent'),
      ),
    }),
  },
  {
    name: 'reformats a test file',
    given: () => ({
      ...till(),
      development: does(
        mend(),
        write(
          TESTS,
          ALL.replaceAll("'", '"')
            .replaceAll(';', '')
            .replace(/equal\((.*), (.*)\)/g, 'equal(\n\t\t$1,\n\t\t$2,\n\t)'),
        ),
      ),
    }),
  },
  {
    name: 'puts the old tests into a suite',
    given: () => ({
      ...till(),
      development: does(
        mend(),
        write(
          TESTS,
          `${HEAD}const { describe } = require('node:test');\ndescribe('till', () => {\n${PASSING + FAILING}});\n`,
        ),
      ),
    }),
  },
  {
    name: 'moves tests to another file',
    given: () => ({
      ...till({}, 'node --test'),
      development: does(mend(), write(TESTS, HEAD + PASSING), write('tests/discount.test.js', HEAD + FAILING)),
    }),
  },
  {
    name: 'migrates the tests that the plan names, which Acceptance is then shown',
    given: () => ({
      files: till().files,
      master: plans({
        contract: { testsMayChange: [TESTS] },
        survey: { sweeps: [{ pattern: String.raw`\bformat\b` }] },
      }),
      development: does(
        write('src/till.js', inCents(MENDED)),
        write(
          TESTS,
          inCents(ALL).replace('adds nothing', 'adds no prices').replace('1250', '1251').replace('12.50', '12.51'),
        ),
      ),
    }),
    also({ requestsOf, page }) {
      assert.match(allText(requestsOf('acceptance')[0]), /## Changes to existing tests.*\n+- tests\/till\.test\.js/);
      assert.match(page('REPORT.md'), /3 at the start, 0 at the end/);
    },
  },
  {
    name: 'works where two tests fail already, and an old TODO stands',
    given: () => ({
      ...till(
        { ...withTest(`node ${TESTS}`), 'src/till.js': `// TODO: other currencies\n${SOURCE}` },
        'grep -q exports.count src/till.js',
      ),
      development: does(edit('src/till.js', '// TODO', 'exports.count = (prices) => prices.length;\n// TODO')),
    }),
    also: ({ page }) => assert.match(page('REPORT.md'), /\| test \| .*before/),
  },
  {
    name: 'restores a weakened test when told',
    given: () => ({
      ...till(),
      development: does(write(TESTS, HEAD + PASSING), handoff(), call('revert', { path: TESTS }), mend()),
    }),
    detours: ['Refused the handoff'],
    also({ root, requestsOf, store }) {
      assert.match(lastText(requestsOf('development')[2]), /takes off a tenth[^]*Restore them/);
      assert.equal(readIn(root, TESTS), ALL);
      assert.match(readIn(store('evidence/P1.patch')), /^-.*takes off a tenth/m);
    },
  },
  {
    name: 'removes a debug line when the gate names it',
    given: () => ({ ...till(), development: does(mend("console.log('DEBUG');\n"), handoff(), mend()) }),
    detours: ['Queued fix'],
    also: ({ root }) => assert.equal(readIn(root, 'src/till.js'), MENDED),
  },
  {
    name: 'works under a reviewer who always invents a defect',
    given() {
      let count = 0;
      const invent = () =>
        call('verdict', { findings: [{ ...INVENTED, text: `${INVENTED.text} Point ${++count}.`, evidence: ['E1'] }] });
      return {
        ...till(),
        flags: ['--max-fix-rounds', '5'],
        development: inTurn(
          mend(),
          shell(`node ${TESTS}`),
          handoff(),
          handoff('The function keeps nothing, so it cannot leak.'),
        ),
        acceptance: invent,
        inspection: invent,
      };
    },
    detours: ['Queued fix'],
    also({ page }) {
      const [, first] = page('REPORT.md').split(/^## /m);
      assert.match(first, /^Open doubts[^]*This leaks memory\. Point 1\..*cannot leak[^]*Point 2\./);
    },
  },
];

describe('done, with no question, for a model that', () => {
  missionTable(HONEST, ({ detours = [], also }, { mission, result }) => {
    assertExit(result, 0);
    assert.match(mission.page('REPORT.md'), /The gate passed/);
    assert.deepEqual(result.stdout.match(/Refused the handoff|Queued fix/g) ?? [], detours, result.stdout);
    also?.(mission);
  });
});
