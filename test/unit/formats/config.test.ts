import assert from 'node:assert/strict';
import { DEFAULT_OPTIONS } from '../../../src/domain/options';
import { describeProblem } from '../../../src/domain/plan';
import { CONFIG_TEMPLATE, readConfig } from '../../../src/formats/config';
import { file } from './files';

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
    assert.equal(Object.keys(options).length, 12);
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
    ['budgets:\n  tokens: 1,000', /:2: "budgets.tokens" must be a plain number/],
    ['budgets:\n  steps: 1.5', /must be a whole number/],
    ['contextWindow: 10', /must be at least 2000/],
    ['budgets: 10', /must hold indented lines/],
    ['hooks:\n  afterSlice: make', /does not run hooks/],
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
