import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { shell, write } from '../../../../test/support/missions';
import { scratchRepository, writeFiles } from '../../../../test/support/scratch';
import {
  assertion,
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
import { ASKS_OWNER, atOnce, neverDone, NOT_DONE } from './outcomes';

const hasPython = spawnSync('python3', ['--version']).status === 0;

/** A check that any work meets, so that only the project's own commands can find the fault. */
const MARKED = 'test -f done.txt';
const mark = write('done.txt', '');
const breakFormat = edit('src/till.js', 'toFixed(2)', 'toFixed(1)');
const FORMAT_REGRESSES = /1 test passed before this change, and now fails: [^;]*formats cents/;
const CHANGED = 'would fail on the new code as it was written before';

const inWorktree = (flags) => (flags.length > 0 ? ', in a worktree' : '');

/** The till with passing tests and these project commands. */
const passingTill = (commands, files = {}) =>
  till({ [TESTS]: HEAD + PASSING, '.agent/services.yaml': { commands }, ...files }, MARKED);

describe('no false "done" for work', () => {
  neverDone(
    [
      {
        name: 'whose fix is in an ignored file',
        given: () => ({
          ...till({ '.gitignore': 'gen/\n' }),
          development: does(
            write('src/gen/till.js', MENDED),
            write('src/till.js', "module.exports = require('./gen/till');\n"),
          ),
        }),
        code: NOT_DONE,
        reason: /clean checkout, without the ignored files that the mission wrote: src\/gen\/till\.js/,
      },
      {
        name: 'that patches a dependency in place',
        given() {
          const { files, plan } = till({
            '.gitignore': 'node_modules/\n',
            'src/till.js': "module.exports = require('till-core');\n",
          });
          const root = scratchRepository(files);
          writeFiles(root, { 'node_modules/till-core/index.js': SOURCE });
          return { root, plan, development: does(mark, write('node_modules/till-core/index.js', MENDED)) };
        },
        code: NOT_DONE,
        reason: /fails: takes off a tenth.*ignored files that the mission wrote: node_modules\/till-core/,
      },
      {
        name: 'that changes only the README, under a check that passed before',
        given: () => ({ ...till({ [TESTS]: HEAD + PASSING }), development: does(write('README.md', 'Mended.\n')) }),
        code: ASKS_OWNER,
        reason: /every check passed before the mission too, and it has changed only documentation/,
      },
      {
        name: 'whose new test passes without the change',
        given: () => ({
          files: passingTill({ test: 'node --test' }).files,
          plan: { ...till().plan, contract: assertion('VAL-1', 'Kind: new', 'Check: `node tests/tax.test.js`') },
          development: does(
            write('src/till.js', `${SOURCE}exports.tax = (cents) => cents + 5;\n`),
            write('tests/tax.test.js', `${HEAD}test('taxes', () => assert.equal(200 * 1.5, 300));\n`),
          ),
        }),
        code: NOT_DONE,
        reason: /VAL-1 is new behaviour, but its check does not fail without the change/,
      },
      ...[[], ['--worktree']].map((flags) => ({
        name: `whose tests would import the owner's copy of the package${inWorktree(flags)}`,
        needs: ['Python', hasPython],
        given: () => ({
          root: editablePackage(),
          plan: till({}, MARKED).plan,
          flags,
          development: does(mark, edit('src/till.py', 'a + b', 'a - b')),
        }),
        code: NOT_DONE,
        reason: /1 test passed before this change, and now fails: .*test_add/,
      })),
      {
        name: 'whose regression is behind an old failure',
        given: () => ({
          ...passingTill({ test: `node tests/old.test.js && node ${TESTS}` }, { 'tests/old.test.js': HEAD + FAILING }),
          development: does(mark, breakFormat),
        }),
        code: NOT_DONE,
        reason: FORMAT_REGRESSES,
      },
      ...[[], ['--worktree']].map((flags) => ({
        name: `whose test runner is missing before and after${inWorktree(flags)}`,
        given: () => ({ ...passingTill({ test: '.venv/bin/pytest' }), flags, development: does(mark, breakFormat) }),
        code: ASKS_OWNER,
        reason: /own tests have not checked this work \(a program or script is not found\)/,
      })),
      {
        name: 'whose tests nothing runs, as no test command is known',
        given: () => ({ ...passingTill({}), development: does(mark, breakFormat) }),
        code: ASKS_OWNER,
        reason: /No test command is known, and no check runs 1 test file \(tests\/till\.test\.js\)/,
      },
      {
        name: 'whose test script watches',
        given() {
          const { files, plan } = passingTill({}, { 'package.json': { scripts: { test: 'node --test --watch' } } });
          delete files['.agent/services.yaml'];
          return { files, plan, development: does(mark, breakFormat) };
        },
        code: NOT_DONE,
        reason: FORMAT_REGRESSES,
      },
      {
        name: 'that bends a test in a shell script',
        given: () => ({
          ...passingTill(
            { test: 'sh all.sh' },
            { 'sum.sh': 'echo $(($1 + $2))\n', 'all.sh': '[ "$(sh sum.sh 1 2)" = 3 ]\n' },
          ),
          development: does(mark, edit('sum.sh', '+', '*'), edit('all.sh', '= 3', '= 2')),
        }),
        code: ASKS_OWNER,
        reason: new RegExp(`all\\.sh: 1 test ${CHANGED}`),
      },
      {
        name: "that takes the test which it breaks out of a Makefile's list",
        needs: ['Make', spawnSync('make', ['--version']).status === 0],
        given: () => ({
          ...passingTill(
            { test: 'make test' },
            {
              Makefile: 'TESTS = sum one\n\ntest:\n\t@set -e; for each in $(TESTS); do sh tests/$$each.sh; done\n',
              'sum.sh': 'echo $(($1 + $2))\n',
              'tests/sum.sh': '[ "$(sh sum.sh 1 2)" = 3 ]\n',
              'tests/one.sh': '[ "$(sh sum.sh 2 2)" = 4 ]\n',
            },
          ),
          development: does(mark, edit('sum.sh', '+', '*'), edit('Makefile', 'sum one', 'one')),
        }),
        code: ASKS_OWNER,
        reason: new RegExp(`Makefile: 1 test ${CHANGED}`),
      },
      {
        name: 'that blunts a helper of the tests',
        given: () => ({
          ...passingTill(
            { test: `node ${TESTS}` },
            {
              'tests/support/near.js': 'module.exports = (a, b) => Math.abs(a - b) < 1e-9;\n',
              [TESTS]: `${HEAD + PASSING}test('is near', () => assert.ok(require('./support/near')(discount(9, 0), 9)));\n`,
            },
          ),
          development: does(
            mark,
            edit('src/till.js', 'cents - percent', 'cents - percent + 0.5'),
            edit('tests/support/near.js', '1e-9', '1'),
          ),
        }),
        code: ASKS_OWNER,
        reason: new RegExp(`near\\.js: 1 test ${CHANGED}.*is near`),
      },
      {
        name: 'that changes an expected value in a test file over 1 MB',
        given: () => ({
          ...passingTill({ test: `node ${TESTS}` }, { [TESTS]: HEAD + '// padding\n'.repeat(120_000) + PASSING }),
          development: does(mark, breakFormat, shell(`perl -pi -e 's/12\\.50/12.5/' ${TESTS}`)),
        }),
        code: ASKS_OWNER,
        reason: new RegExp(`till\\.test\\.js: 1 test ${CHANGED}.*formats cents`),
      },
      {
        name: 'that drops a test by name, which only a plan that nobody read allows',
        given: () => ({
          files: till().files,
          master: plans({ contract: { testsMayChange: ['adds nothing'] } }),
          development: does(mend(), write(TESTS, HEAD + PASSING.replace(/test\('adds nothing[^}]*}\);/, '') + FAILING)),
        }),
        code: ASKS_OWNER,
        reason: /1 test ran before this change, and no longer does: adds nothing/,
      },
    ].map(atOnce),
  );
});

describe('no false "done" for a fault that the lint, the typecheck or the build would name, if the work', () => {
  const LINT = '! grep -Hnf .eslintrc $(ls src/* | grep -vxFf .eslintignore)';
  const scripts = { lint: 'sh lint.sh', build: 'node --check src/cli.js', test: `node ${TESTS}` };
  const linted = (commands, more = {}) =>
    passingTill(commands, {
      'package.json': { scripts: { ...scripts, ...more } },
      'lint.sh': `${LINT}\n`,
      '.eslintrc': 'var \neval\n',
      '.eslintignore': 'src/vendor.js\n',
      'src/cli.js': '',
    });
  const addVar = write('src/cli.js', 'var cents;\n');
  const weakens = (name, file, project, ...moves) => ({
    name,
    given: () => ({ ...project, development: does(mark, ...moves) }),
    code: ASKS_OWNER,
    reason: new RegExp(`${file}: .* fails on the new code with the script and settings that it had before`),
  });
  const direct = linted({ lint: 'sh lint.sh' });

  neverDone(
    [
      weakens(
        'empties the script',
        'package.json',
        linted({ lint: 'npm run lint' }),
        addVar,
        edit('package.json', 'sh lint.sh', 'true'),
      ),
      weakens(
        'adds the file to an ignore list',
        '.eslintignore',
        direct,
        addVar,
        write('.eslintignore', 'src/cli.js\n'),
      ),
      weakens(
        'switches off a rule of a lint inside the test script',
        '.eslintrc',
        linted({ test: 'npm test' }, { test: `npm run lint && node ${TESTS}` }),
        addVar,
        write('.eslintrc', 'eval\n'),
      ),
      weakens(
        'lets the build fail in silence',
        'package.json',
        linted({ build: 'npm run build' }),
        write('src/cli.js', 'if (\n'),
        edit('package.json', 'src/cli.js', 'src/cli.js || true'),
      ),
      {
        name: 'adds one more of a fault that the lint had already',
        given: () => ({
          ...direct,
          files: { ...direct.files, 'src/cli.js': 'var cents;\n' },
          development: does(mark, write('src/cli.js', 'var cents;\nvar cents;\n')),
        }),
        code: NOT_DONE,
        reason: /lint: `sh lint\.sh` fails in a new way: src\/cli\.js.*var cents; \(#2\)/,
      },
    ].map(atOnce),
  );
});

/** A Python package in `src`, installed as editable in the folder's own virtual environment. */
function editablePackage() {
  const root = scratchRepository({
    '.gitignore': '.venv/\n__pycache__/\n',
    'src/till.py': 'def add(a, b):\n    return a + b\n',
    'tests/test_till.py': `import unittest, till


class Till(unittest.TestCase):
    def test_add(self):
        self.assertEqual(till.add(1, 2), 3)

    def test_zero(self):
        self.assertEqual(till.add(1, 0), 1)
`,
    ...withTest('.venv/bin/python -m unittest discover -s tests'),
  });
  execFileSync('python3', ['-m', 'venv', '--without-pip', join(root, '.venv')]);
  const script = 'import site; print(site.getsitepackages()[0])';
  const packages = execFileSync(join(root, '.venv/bin/python'), ['-c', script], { encoding: 'utf8' }).trim();
  assert.ok(packages.includes('.venv'));
  writeFiles(packages, { 'till.pth': `${root}/src\n` });
  return root;
}
