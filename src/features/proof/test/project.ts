import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { longhaul } from '../../../../test/support/cli';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';

export const HEAD = `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst m = require('../src/math');\n`;
export const ADDS = `test('adds', () => assert.equal(m.add(1, 2), 3));\n`;
export const SUBTRACTS = `test('subtracts', () => assert.equal(m.sub(3, 2), 1));\n`;
export const MULTIPLIES = `test('multiplies', () => assert.equal(m.mul(3, 2), 6));\n`;
export const MATH = `exports.add = (a, b) => a + b;\nexports.sub = (a, b) => a - b;\n`;
export const MUL = `exports.mul = (a, b) => a * b;\n`;

/** Pins the test command without npm, which would double the time of each run. */
export const pinned = (test, more = {}) => ({ '.agent/services.yaml': { commands: { test, ...more } } });

export const CALCULATOR = {
  'src/math.js': MATH,
  'test/math.test.js': HEAD + ADDS + SUBTRACTS,
  ...pinned('node --test'),
};

/** A repository with `base` on main, and `change` committed on a branch. A null removes the file. */
export function branch(base, change) {
  const root = scratchRepository(Object.fromEntries(Object.entries(base).filter(([, content]) => content !== null)));
  git(root, 'checkout', '-qb', 'work');
  for (const [path, content] of Object.entries(change)) {
    if (content === null) rmSync(join(root, path));
    else writeFiles(root, { [path]: content });
  }
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', 'Work');
  return root;
}

export function contract(...assertions) {
  const text = assertions.map((lines, at) => `### VAL-M-00${at + 1}: Claim ${at + 1}\n${lines}\n`).join('\n');
  return ['--contract', join(scratchFolder({ 'contract.md': text }), 'contract.md')];
}

export async function verify(root, ...args) {
  const { code, stdout, stderr } = await longhaul(root, ['verify', '--json', ...args]);
  if (!stdout) throw new Error(`verify exited with ${code}: ${stderr}`);
  const result = JSON.parse(stdout);
  return { ...result, code, stderr, kinds: result.problems.map(({ kind }) => kind) };
}

/** Test names without the file that the runner puts before them. */
export const titles = (names) => names.map((name) => name.split(/ [>›] /).at(-1));
