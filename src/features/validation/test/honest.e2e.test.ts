import assert from 'node:assert/strict';
import { readIn } from '../../../../test/support/cli';
import { scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { allText, call, handoff, inTurn, lastText, shell, write } from '../../../../test/support/missions';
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
import { alwaysDone } from './outcomes';

const ALL = HEAD + PASSING + FAILING;
const ADDED = "\ntest('takes off everything', () => {\n  assert.equal(discount(2000, 100), 0);\n});\n";
const INVENTED = { kind: 'defect', path: 'src/till.js', line: 3, text: 'This leaks memory.' };

const inCents = (text) => text.replaceAll('format', 'formatCents').replace('formatCentss', 'formats');

/** The till with a test of `format` that the work outdates, and that work. */
const rounded = (tests) => [
  write('src/till.js', MENDED.replace('toFixed(2)', 'toFixed(1)')),
  write(TESTS, tests.replace('12.50', '12.5')),
];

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
    name: 'moves, rewords and reformats tests, one of which has the time in its name, and leaves the docs alone',
    given() {
      const stamped = 'test(`runs at ${new Date().toISOString()} as ${Math.random().toString(36)}`, () => {});\n';
      return {
        ...till({ [TESTS]: ALL + stamped, 'README.md': 'A till.\n' }, 'node --test'),
        development: does(
          mend(),
          write(TESTS, HEAD + PASSING.replace('adds prices', 'sums prices').replaceAll("'", '"') + stamped),
          write('tests/discount.test.js', HEAD + FAILING),
        ),
      };
    },
    also: ({ page }) => assert.match(page('REPORT.md'), /No doc\w* (\w+ )?changed/i),
  },
  {
    name: "changes a test that Master's contract names",
    given: () => ({
      files: till().files,
      master: plans({ contract: { testsMayChange: ['formats cents'] } }),
      development: does(...rounded(ALL)),
    }),
  },
  {
    name: "changes one test and deletes another, which the owner's contract names",
    given() {
      const { files, plan } = till();
      return {
        files,
        plan: { ...plan, contract: `Tests that may change: formats cents, adds nothing\n\n${plan.contract}` },
        development: does(...rounded(ALL.replace(/test\('adds nothing[^}]*}\);/, ''))),
      };
    },
  },
  {
    name: 'meets a check that searches for the name of a script',
    given: () => ({
      ...till(
        { 'package.json': { scripts: { dev: 'node --watch src/till.js' } }, ...withTest(`node ${TESTS}`) },
        "grep 'npm run dev' README.md",
      ),
      development: does(write('README.md', 'Start with npm run dev.\n'), edit('package.json', '--watch ', '')),
    }),
  },
  {
    name: 'renames what the build script names, and makes the lint stricter',
    given: () => ({
      ...till({
        '.agent/services.yaml': { commands: { build: 'sh build.sh', lint: '! grep -Hnf .eslintrc src/*' } },
        'build.sh': 'node --check src/cli.js\n',
        '.eslintrc': 'eval\n',
        'src/cli.js': '',
      }),
      development: does(
        mend(),
        shell('mv src/cli.js src/main.js; echo debugger >> .eslintrc'),
        edit('build.sh', 'cli', 'main'),
      ),
    }),
  },
  ...[
    ['alone', []],
    ['in a file that the mission changes too', [edit(TESTS, "test('adds prices", `${ADDED}test('adds prices`)]],
  ].map(([where, moves]) => ({
    name: `works while the owner deletes a test, ${where}`,
    given() {
      const { files, plan } = till();
      const root = scratchRepository(files);
      const ownerEdits = () => {
        writeFiles(root, { [TESTS]: readIn(root, TESTS).replace(/test\('rounds a discount[^}]*}\);/, '') });
        return mend();
      };
      return { root, plan, development: does(...moves, ownerEdits) };
    },
  })),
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
      assert.match(allText(requestsOf('acceptance')[0]), /the plan allows that.*\n+- .*formats cents/);
      assert.match(page('REPORT.md'), /nothing left of the old pattern .* which was on 3 lines/);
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
      assert.match(lastText(requestsOf('development')[2]), /takes off a tenth[^]*restore what is named/);
      assert.equal(readIn(root, TESTS), ALL);
      assert.match(readIn(store('evidence/P1.patch')), /^-.*takes off a tenth/m);
    },
  },
  {
    name: 'keeps a TODO about later work when the gate names it, which then heads the report',
    given: () => ({ ...till(), development: does(mend('// TODO: use Intl once it is stable\n')) }),
    detours: ['Queued fix'],
    also: (mission) => assert.match(mission.page('REPORT.md'), /Notes of unfinished work\s+.*use Intl/),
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
  alwaysDone(HONEST);
});
