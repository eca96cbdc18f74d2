import assert from 'node:assert/strict';
import { file } from '../../../test/support/plan-files';
import { DEFAULT_OPTIONS } from '../../core/options';
import { describeProblem } from '../../lib/source-file';
import { CONFIG_TEMPLATE, readConfig } from '../config';

const configOf = (text: string) => readConfig(file('config.yaml', text));

describe('config.yaml', () => {
  it('is read in any spelling', () => {
    const text =
      'Budgets:\n  tokens: 2_000_000\n  cost: 2.5\n  fix_rounds: 0\ntimeouts: {check-seconds: "90"}\ncontext_window: 8000\nprices:\n  Big-4.1: {input: 1, output: 2}\ngate:\n  docs: no\nhooks: {}\ntriggers: []';
    assert.deepEqual(configOf(text), {
      options: {
        maxTokens: 2_000_000,
        maxCost: 2.5,
        maxFixRounds: 0,
        checkSeconds: 90,
        contextWindow: 8000,
        prices: { 'Big-4.1': { input: 1, output: 2 } },
        docs: false,
      },
      problems: [],
    });
  });

  it('has a template that sets nothing, and shows the defaults', () => {
    assert.deepEqual(configOf(CONFIG_TEMPLATE), { options: {}, problems: [] });
    const { options, problems } = configOf(CONFIG_TEMPLATE.replace(/^# (?= *[a-z]\w*:)/gm, ''));
    assert.deepEqual([{ ...DEFAULT_OPTIONS, ...options }, problems], [DEFAULT_OPTIONS, []]);
    assert.ok(['maxMinutes', 'keepAwake', 'snapshotMegabytes'].every((name) => name in options));
  });

  it('reads paths as a list, as one path, or with commas', () => {
    const secrets = ['a.yaml', '*.{db,sqlite}'];
    for (const text of [
      'secrets: [a.yaml, "*.{db,sqlite}"]',
      'Secrets:\r\n  - a.yaml\r\n  - "*.{db,sqlite}"',
      'secrets: a.yaml, *.{db,sqlite}',
    ]) {
      assert.deepEqual(configOf(text), { options: { secrets }, problems: [] });
    }
    assert.deepEqual(configOf('worktree:\n  copy: .env').options, { copy: ['.env'] });
  });

  const problems: [string, RegExp][] = [
    ['yes: true', /A repository cannot set "yes"/],
    ['gate:\n  sandbox: off', /:2: A repository cannot set "sandbox"/],
    ['allow_commands: [git push]', /cannot set "allow_commands".*--allow-command/],
    ['fence: flag', /pass --fence/],
    ['api_key: hush-hush', /"api_key" does not belong .* OPENAI_API_KEY/],
    ['model:\n  baseUrl: http://hush-hush', /:2: "baseUrl" does not belong/],
    ['apiKey: "hush-hush', /not valid YAML/],
    ['budget:\n  steps: 3', /Did you mean "budgets"/],
    ['budgets:\n  token: 3', /Did you mean "budgets.tokens"/],
    ['max_minutes: 3', /Did you mean "budgets.minutes"/],
    ['budgets:\n  tokens: 1,5', /:2: "budgets.tokens" must be an amount such as 500k/],
    ['contextWindow: 8,000', /"contextWindow" must be a plain number/],
    ['budgets:\n  steps: 1.5', /must be a whole number/],
    ['contextWindow: 10', /must be at least 2000/],
    ['budgets: 10', /must hold indented lines/],
    ['triggers:\n  nightly: make', /"nightly" is not part of "triggers"/],
  ];
  for (const [text, message] of problems) {
    it(`sets nothing from ${JSON.stringify(text)}`, () => {
      const { options, problems } = configOf(text);
      const said = problems.map(describeProblem).join('\n');
      assert.deepEqual([options, problems.length], [{}, 1]);
      assert.match(said, message);
      assert.doesNotMatch(said, /hush/);
    });
  }
});

describe('hooks in config.yaml', () => {
  const hook = (on, run, more = {}) => ({ on, name: `${on}: ${run}`, run, paths: [], ...more });
  const readings = {
    'hooks:\n  slice: make lint': [hook('slice', 'make lint')],
    'Hooks:\r\n\tafterSlice: [a, b]\r\n\ton_code_change: c': [
      hook('slice', 'a'),
      hook('slice', 'b'),
      hook('change', 'c'),
    ],
    'hooks: {owner-needed: a, needsAttention: b, On Done: c, at_milestone: true}': [
      hook('owner', 'a'),
      hook('owner', 'b'),
      hook('end', 'c'),
      hook('milestone', 'true'),
    ],
    'hooks:\n  change: {command: tsc, name: types, files: "src, *.{ts,js}", timeout: 2m}': [
      hook('change', 'tsc', { name: 'types', paths: ['src', '*.{ts,js}'], timeout: 120 }),
    ],
    'hooks:\n  - on: end of slice\n    run: a\n  - end: b': [hook('slice', 'a'), hook('end', 'b')],
    'hooks:\n  end: [a, a]': [hook('end', 'a'), hook('end', 'a', { name: 'end: a #2' })],
  };
  for (const [text, hooks] of Object.entries(readings)) {
    it(`reads ${JSON.stringify(text)}`, () => assert.deepEqual(configOf(text), { options: { hooks }, problems: [] }));
  }

  const mistakes = {
    'hooks: make': /:1: A hook needs its moment/,
    'hooks:\n  onMilstone: a': /:2: "onMilstone" is not a moment for a hook. Did you mean "milestone"/,
    'hooks:\n  commit: a': /:2: .*They are change, slice, milestone, owner, end/,
    'hooks:\n  slice:\n    paths: src': /:3: A hook needs a command/,
    'hooks:\n  slice:\n    run: a\n    cwd: b': /:4: "cwd" is not part of a hook/,
    'hooks:\n  end:\n    - echo done: yes': /:3: .*Put a command in quotes/,
    'hooks:\n  slice: {run: a, timeout: soon}': /:2: A hook's timeout must be/,
    'hooks:\n  end: {run: a, timeout: 10m}': /at most 300 s/,
    'hooks:\n  end: {run: a, paths: src}': /Only hooks on "change" and "slice" take paths/,
  };
  for (const [text, message] of Object.entries(mistakes)) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      const [problem, ...more] = configOf(text).problems.map(describeProblem);
      assert.match(problem, message);
      assert.deepEqual(more, []);
    });
  }
});
