import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readIn } from '../../../../test/support/cli';
import { git, scratchFolder, scratchRepository, until, writeFiles } from '../../../../test/support/scratch';
import { posixOnly } from '../../../../test/support/skips';
import { withScriptedModel } from '../../client/example-process';
import { scopeCandidates } from '../../client/folders';
import { ExampleCopies } from '../example/copies';
import { resolveTypedPath, NO_CHOICES, readChoices, settingsOf } from '../start/choices';
import { ChoicesDraft } from '../start/draft';

const EXAMPLE = join(__dirname, '../../../../dist/example.js');
const STORED = readIn(__dirname, '../../../../test/fixtures/start-choices/1.json');

describe('the choices before a mission', () => {
  it('are read from their first stored format, and become its settings', () => {
    assert.deepEqual(settingsOf(readChoices(STORED)), {
      worktree: true,
      scope: { allow: ['src/'], forbid: ['src/payments/', '*.sql'] },
      options: {
        maxMinutes: 90,
        maxCost: 12.5,
        yes: true,
        provisional: false,
        mcp: [{ name: 'docs', digest: '0123456789abcdef0123456789abcdef' }],
      },
    });
  });

  it('are none when what is stored is damaged or of a later version', () => {
    for (const stored of ['', '{', 'null', STORED.replace('"version":1', '"version":2')])
      assert.deepEqual(readChoices(stored), NO_CHOICES);
  });

  it('leave a cleared budget to the repository, and give an outside agent the servers too', () => {
    const { options } = settingsOf({ ...readChoices(STORED), budgets: { maxMinutes: undefined }, agent: 'codex' });
    assert.deepEqual(options, { yes: true, provisional: false, agent: 'codex', mcp: readChoices(STORED).mcp });
  });

  it('are remembered for each repository, but not one that held for a single start', () => {
    const drafts = new Map([
      ['choices /a', ''],
      ['choices /b', ''],
    ]);
    const draft = new ChoicesDraft(drafts, '/a', { worktree: true });
    draft.change({ forbid: ['legacy/'] });
    assert.deepEqual(draft.choices, { ...NO_CHOICES, forbid: ['legacy/'], worktree: true });
    assert.deepEqual(new ChoicesDraft(drafts, '/a').choices, { ...NO_CHOICES, forbid: ['legacy/'] });
    assert.deepEqual(new ChoicesDraft(drafts, '/b').choices, NO_CHOICES);
  });

  it('offer the folders that git does not ignore, and take a typed name for the one folder that has it', async () => {
    const root = scratchRepository({ '.gitignore': 'out/\n', 'src/pay/old/a.js': '', 'src/结账/b.js': '' });
    writeFiles(root, { 'out/a.js': '', 'new docs/a.md': '', '.agent/config.yaml': '' });
    const places = await scopeCandidates(root);
    assert.deepEqual(places, ['new docs/', 'src/', 'src/pay/', 'src/pay/old/', 'src/结账/', '.gitignore']);
    assert.deepEqual(
      ['pay', 'src', 'src\\pay', '*.sql', 'o', 'docs', 'src/pa', 'new'].map((typed) => resolveTypedPath(typed, places)),
      ['src/pay/', 'src/', 'src/pay/', '*.sql', 'o', 'docs', 'src/pa', 'new'],
    );
  });

  it('are not listed by a git that lies in the repository', async function () {
    posixOnly(this);
    const root = scratchRepository({ 'bin/git': '#!/bin/sh\necho planted/a.js\n' });
    chmodSync(join(root, 'bin/git'), 0o755);
    const { PATH } = process.env;
    process.env.PATH = join(root, 'bin') + delimiter + PATH;
    try {
      assert.deepEqual(await scopeCandidates(root), ['bin/']);
    } finally {
      process.env.PATH = PATH;
    }
  });
});

describe("the editor's example (scripted model)", () => {
  it('makes a new copy each time, starts each once, and takes no other folder for one', async () => {
    const copies = new ExampleCopies(EXAMPLE, join(scratchFolder(), 'Application Support/examples'));
    const [first, second] = await Promise.all([copies.make(), copies.make()]);
    assert.equal(git(first, 'status', '--porcelain'), '');
    const lookalike = join(scratchFolder({ unstarted: '', 'scripted-example/GOAL.md': '' }), 'scripted-example');
    assert.deepEqual(
      [first, first, second, lookalike].map((folder) => copies.claim(folder)),
      [true, false, true, false],
    );
    const on = (root, master) => ({ repository: { root }, mission: { runner: { models: { master } } } });
    assert.deepEqual(
      [on(first, 'scripted'), on(first, 'mine'), on(lookalike, 'scripted')].map((view) => copies.isScripted(view)),
      [true, false, false],
    );
  });

  it('ends its model when no runner has started', async () => {
    let models;
    const refused = withScriptedModel(EXAMPLE, scratchRepository(), async ({ baseUrl }) => {
      models = `${baseUrl}/models`;
      assert.equal((await fetch(models)).status, 200);
      throw new Error('Refused.');
    });
    await assert.rejects(refused, /Refused\./);
    await until(() => fetch(models).then(() => false, Boolean), 'the model to end');
  });

  it('names the programs that the machine lacks', function () {
    posixOnly(this);
    const missing = (PATH) =>
      JSON.parse(execFileSync(process.execPath, [EXAMPLE, '--for-editor', 'missing'], { env: { PATH } }));
    assert.deepEqual(missing(scratchFolder()), [{ name: 'git' }, { name: 'node' }]);
    const old = scratchFolder({ node: '#!/bin/sh\necho v18.19.1\n' });
    chmodSync(join(old, 'node'), 0o755);
    symlinkSync(join(git(old, '--exec-path').trim(), 'git'), join(old, 'git'));
    assert.deepEqual(missing(old), [{ name: 'node', found: '18.19.1' }, { name: 'npm' }]);
  });
});
