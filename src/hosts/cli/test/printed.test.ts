import assert from 'node:assert/strict';
import { longhaul } from '../../../../test/support/cli';
import { scratchFolder } from '../../../../test/support/scratch';

describe('"longhaul check"', () => {
  it('shows what the plan lets off', async () => {
    const goal =
      "Move it.\n\nTests that may change: tests/cart/\n\nDocs: none needed\n\nMocks allowed: the bank's API\n";
    const { stdout } = await longhaul(scratchFolder({ 'GOAL.md': goal }), ['check', '--goal', 'GOAL.md']);
    assert.match(stdout, /^Tests that may change: `tests\/cart\/`\nDocs: none needed\nMocks allowed: the bank's API$/m);
  });
});

describe('"longhaul help"', () => {
  const help = (...words) => longhaul(scratchFolder(), ['help', ...words]);

  it('reaches a command within a command, with its examples', async () => {
    const { code, stdout } = await help('pitfalls', 'promote');
    assert.equal(code, 0);
    assert.match(stdout, /--pattern <regex>[^]*Examples:\n {2}longhaul pitfalls promote /);
  });

  it('suggests a command for one that is misspelt', async () => {
    const { code, stderr } = await help('stauts');
    assert.equal(code, 2);
    assert.match(stderr, /no command "stauts".*status/);
  });
});
