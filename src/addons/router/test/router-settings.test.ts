import assert from 'node:assert/strict';
import { file } from '../../../../test/support/plan-files';
import { readConfig, triggersIn } from '../../../app/config';
import { describeProblem } from '../../../lib/source-file';

const SAMPLE = `Triggers:
  allow: [GitHub:@octocat, slack:U024BE7LH]
  pass_through: no
  budget: { tokens: 1_000_000 }
  ignore:
    - sender: "*[bot]"
  guidance:
    - 不要处理账单问题。
    - Leave releases to people.
  rules:
    - name: labelled
      repository: acme/shop
      labels: longhaul, bug
      do: Fix what the issue reports.
      forbid: [src/payments]
`;

describe('triggers in config.yaml', () => {
  it('are off unless something stands under them', () => {
    for (const text of ['', 'triggers:', 'triggers: []', 'triggers: {}'])
      assert.equal(triggersIn(file('c', text)), undefined);
    assert.equal(triggersIn(file('c', 'triggers: { inbox: true }')).words, 100);
  });

  it('are read in any spelling and encoding', () => {
    const triggers = triggersIn(file('c', SAMPLE));
    assert.deepEqual(readConfig(file('c', SAMPLE)), { options: {}, problems: [] });
    assert.deepEqual(triggers.allow, ['github:octocat', 'slack:U024BE7LH']);
    assert.deepEqual(
      [triggers.passThrough, triggers.budget.tokens, triggers.ignore],
      [false, 1e6, [{ sender: ['*[bot]'] }]],
    );
    assert.equal(triggers.guidance, '不要处理账单问题。\nLeave releases to people.');
    assert.deepEqual(triggers.rules[0].match, { place: ['acme/shop'], label: ['longhaul', 'bug'] });
    assert.deepEqual(triggers.rules[0].scope.forbid, ['src/payments']);
    assert.deepEqual(
      triggersIn(file('c', Buffer.from(`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`, 'utf16le'))),
      triggers,
    );
  });

  it('name places and senders as the channels do', () => {
    const ignore =
      '[{ schedule: nightly }, { repository: https://github.com/acme/shop.git, sender: ["@a", "github:@b"] }]';
    assert.deepEqual(triggersIn(file('c', `triggers: { ignore: ${ignore} }`)).ignore, [
      { source: ['schedule'], place: ['nightly'] },
      { place: ['acme/shop'], sender: ['a', 'github:b'] },
    ]);
  });

  for (const [text, message] of [
    ['{ push: false, pullRequests: true }', /needs its branch pushed/],
    ['ignore: [{ channel: "#random" }]', /Give its id/],
    ['rules: [{ label: [], do: Fix it. }]', /"label" has no value/],
    ['rules: [{ label: x, when: , do: Fix it. }]', /"when" has no value/],
    ['rules: [{ label: x, allow: "", do: Fix it. }]', /"allow" has no value/],
    ['rules: [{ label: x, allow: [github:octocat], do: Fix it. }]', /Name a person with "sender"/],
    ['allow: [octocat]', /does not name one person/],
    ['allow: ["github:*"]', /does not name one person/],
    ['token: abc', /does not belong in a repository's file/],
    ['remote: https://example.invalid/x.git', /never an address/],
    ['words: 5', /must be at least 30/],
    ['budget: { token: 5 }', /Did you mean "tokens"/],
    ['rules: [{ lable: x, source: github, do: Fix it. }]', /Did you mean "label"/],
    ['rules: [{ do: Fix it. }]', /would fit every event/],
    ['rules: [{ source: github, label: , do: Fix it. }]', /"label" has no value/],
    ['rules: [{ label: x }]', /needs "do"/],
    ['rules: [{ source: gitlab, do: Fix it. }]', /is no source/],
    ['rules: [{ label: x, do: Fix it., machine: ssh host }]', /not a machine's name/],
  ]) {
    it(`refuse ${text}`, () => {
      const problems = readConfig(file('c', `triggers:\n  ${text}`)).problems.map(describeProblem);
      assert.equal(problems.length, 1, problems.join('\n'));
      assert.match(problems[0], message);
    });
  }
});
