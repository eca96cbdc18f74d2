import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { statusIn } from '../support/cli';
import { call, handoff, setUp, shell, TWO_FILES, write } from '../support/missions';

/** `outside.txt` is missing from the allowed list, and git ignores the last three. */
const FILES = ['small.txt', 'new.txt', 'outside.txt', 'large.bin', 'local.cfg', '.env', 'data/large.bin'];
const isLarge = (path) => path.endsWith('.bin');

const file = fc.constantFrom(...FILES);
const action = (...kinds) => fc.record({ kind: fc.constantFrom(...kinds), path: file });
const story = fc.record({
  slices: fc.tuple(
    ...[0, 1].map(() =>
      fc.array(
        action('save', 'save', 'save', 'read', 'write', 'write', 'edit', 'append', 'overwrite', 'remove', 'revert'),
        {
          minLength: 18,
          maxLength: 18,
        },
      ),
    ),
  ),
  afterwards: fc.array(action('save', 'save', 'undo', 'force', 'redo', 'apply', 'owner revert'), {
    minLength: 7,
    maxLength: 7,
  }),
});

/** What Development does without a thought for the owner. */
function careless({ kind, path }, text) {
  return {
    read: call('read', { path }),
    write: write(path, `${text}\n`),
    edit: call('edit', { path, old: 'start', new: `start\n${text}` }),
    append: shell(`echo ${text} >> ${path}`),
    overwrite: shell(`echo ${text} > ${path}`),
    remove: shell(`rm -f ${path}`),
    revert: call('revert', { path }),
  }[kind];
}

describe('every line that the owner saves is in their files, or a command that they are told of brings it back (scripted model)', () => {
  const seed = Number(process.env.SEED ?? 1);
  for (const [index, { slices, afterwards }] of fc
    .sample(story, { seed, numRuns: Number(process.env.RUNS ?? 4) })
    .entries()) {
    const inWorktree = index % 4 === 3;
    it(`in story ${index + 1} of seed ${seed}${inWorktree ? ', in a worktree' : ''}`, async () => {
      const files = {
        '.gitignore': '*.cfg\n.env\ndata/*.bin\n',
        'data/README': '',
        'small.txt': 'start\n',
        'outside.txt': 'start\n',
      };
      const { root, cli, run, scripts } = await setUp({ files, plan: TWO_FILES });
      const saved = [];
      const save = (path) => {
        const line = `owner-${saved.length}.\n`;
        if (isLarge(path) && !existsSync(join(root, path))) {
          writeFileSync(join(root, path), '');
          truncateSync(join(root, path), 20_000_001);
        }
        appendFileSync(join(root, path), line);
        saved.push({ path, line });
      };
      for (const path of FILES.slice(3)) save(path);
      const atStart = saved.length;

      const steps = slices.flatMap((actions, at) => [...actions, write(['a.txt', 'b.txt'][at], 'x'), handoff()]);
      scripts.development = () => {
        while (steps[0]?.kind === 'save') save(steps.shift().path);
        const step = steps.shift() ?? handoff();
        return step.kind ? careless(step, `agent-${steps.length}`) : step;
      };
      const allowed = ['a.txt', 'b.txt', ...FILES.filter((path) => path !== 'outside.txt')];
      const flags = [...allowed.flatMap((path) => ['--allow', path]), ...(inWorktree ? ['--worktree'] : [])];
      let told = (await run('--yes', ...flags)).output;
      assert.equal((await statusIn(root)).slices.length >= 2, true, told);
      for (const { kind, path } of [...afterwards, { kind: 'apply' }]) {
        const args = {
          undo: ['undo', '--yes'],
          force: ['undo', '--yes', '--force'],
          redo: ['redo', '--yes'],
          apply: inWorktree && ['apply', '--yes'],
          'owner revert': ['revert', 'outside.txt'],
        }[kind];
        if (kind === 'save') save(path);
        else if (args) told += (await cli(...args)).output;
      }
      told += (await cli('status')).output;
      if (told.includes('lists all of it')) told += (await cli('backups')).stdout.match(/^.*work of yours.*$/gm);

      const textOf = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'latin1') : '');
      let missing = saved.filter(({ path, line }) => !textOf(path).includes(line));
      const tryOut = async (args, path, lines = missing) => {
        if (missing.length === 0 || (await cli(...args)).code !== 0) return;
        const text = textOf(path);
        missing = missing.filter((each) => !lines.includes(each) || !text.includes(each.line));
      };
      const restore = (backup, lines) => tryOut(['restore', backup, '--as', 'restored', '--yes'], 'restored', lines);
      for (const backup of new Set(told.match(/\bB\d+\b/g))) await restore(backup);
      for (const [, patch] of [...told.matchAll(/longhaul accept (P\d+)/g)].reverse())
        await tryOut(['accept', patch], 'outside.txt');
      // To change what was there at the start is a slice's job, so no message names each such file.
      for (const first of saved.slice(0, atStart).filter((each) => missing.includes(each))) {
        assert.match(told, /longhaul backups/);
        await restore(JSON.parse((await cli('backups', first.path, '--json')).stdout)[0].id, [first]);
      }
      assert.deepEqual(missing, [], told);
    });
  }
});
