import assert from 'node:assert/strict';
import { withoutIncluded } from '../model/included-commands';
import { proofPlan } from '../model/plan';
import { whyVoid } from '../model/void-commands';

const tree = (files) => (path) => (typeof files[path] === 'object' ? JSON.stringify(files[path]) : files[path]);
const npm = (scripts) => ({ 'package.json': { scripts } });
const [test, lint, build, typecheck] = ['npm test', 'npm run lint', 'npm run build', 'npm run types'];

describe('commands that include one another', () => {
  const once = (commands, trees, check?) => {
    const terms = { timeoutSeconds: 1, testPaths: [], testsMayChange: [] };
    const plan = proofPlan({ commands, services: [] }, [{ id: 'A', title: 'A', check }], terms);
    return withoutIncluded(plan, trees.map(tree)).commands.map(({ command }) => command);
  };
  const linted = npm({ lint: 'eslint .', test: 'npx eslint . && jest' });
  const built = npm({ build: 'rollup -c', pretest: 'npm run build', test: 'jest' });
  const make = { test: 'make test', lint: 'make lint', build: 'make all' };

  for (const [name, commands, trees, expected, check] of [
    ['a lint that the tests begin with', { test, lint }, [linted], [test]],
    ['a lint with other options', { test, lint }, [npm({ lint: 'xo .', test: 'xo src && ava' })], [lint, test]],
    ['a lint whose failure is ignored', { test, lint }, [npm({ lint: 'xo', test: 'npm run lint; ava' })], [lint, test]],
    ['a lint that a failure can hide', { test, lint }, [npm({ lint: 'xo', test: 'ava && xo' })], [lint, test]],
    [
      'a lint that the change takes out',
      { test, lint },
      [linted, npm({ lint: 'eslint .', test: 'jest' })],
      [lint, test],
    ],
    ['a lint that the change edits', { test, lint }, [linted, npm({ lint: 'xo', test: 'xo && jest' })], [lint, test]],
    [
      'a lint of another folder',
      { test: `(cd web && ${test})`, lint },
      [{ ...linted, 'web/package.json': linted['package.json'] }],
      [lint, `(cd web && ${test})`],
    ],
    ['a build in pretest', { test, build }, [built], [test], test],
    ['a build that a check may need', { test, build }, [built], [build, test], 'node dist/cli.js'],
    [
      'a type check that the build begins with',
      { build, typecheck },
      [npm({ types: 'tsc -b', build: 'tsc -b && vite build' })],
      [build],
    ],
    [
      'a build that runs the tests',
      { test, build },
      [npm({ test: 'jest', build: 'webpack && npm test' })],
      ["npm exec -c 'webpack'", test],
    ],
    [
      'a check script',
      { test, lint: 'npm run check' },
      [npm({ test: 'jest', lint: 'xo', check: 'npm test && npm run lint' })],
      [lint, test],
    ],
    ['scripts that call themselves', { test, lint }, [npm({ test, lint })], [lint, test]],
    [
      'Make targets',
      make,
      [{ Makefile: 'all: fmt test\ntest: lint app\n\t./t\nlint:\n\txo\n' }],
      ['make -o lint -o test app all', 'make lint', 'make -o lint test'],
    ],
  ])
    it(name, () => assert.deepEqual(once(commands, trees, check), expected));
});

describe('a command that checks nothing', () => {
  const references = { files: [], references: [{ path: 'app' }] };
  for (const [command, files, reason, output = ''] of [
    [lint, npm({ lint: 'echo ok && exit 0' }), /it only runs `echo ok`/],
    [lint, npm({ lint: 'echo linting && eslint .' }), undefined],
    [lint, npm({ lint: 'eslint . || true' }), /cannot fail/],
    [`${lint} --if-present`, npm({}), /its script does not exist/],
    [`${lint} --if-present`, npm({ lint: 'xo' }), undefined],
    [`${lint} --workspaces --if-present`, npm({}), /no package has that script/],
    [typecheck, { ...npm({ types: 'tsc --noEmit' }), 'tsconfig.json': references }, /only with `-b`/],
    ['npx tsc -b', { 'tsconfig.json': references }, undefined],
    ['npx tsc --noEmit', { 'tsconfig.json': { ...references, files: ['a.ts'] } }, undefined],
    [test, npm({ test: 'jest --passWithNoTests' }), /no test ran/, 'No tests found, exiting with code 0'],
    ['make lint', { Makefile: 'lint:\n\t@echo ok\n' }, /its rule runs no program/],
    ['make lint', { Makefile: 'lint: vet\n\t@echo ok\nvet:\n\n\tgo vet\n' }, undefined],
  ])
    it(`${reason ? 'is' : 'is not'} ${command} with ${JSON.stringify(files)}`, () => {
      const why = whyVoid(
        { kind: 'lint', command },
        { exitCode: 0, output, seconds: 0, tests: [], source: 'none' },
        tree(files),
      );
      if (reason) assert.match(why ?? '', reason);
      else assert.equal(why, undefined);
    });
});
