import assert from 'node:assert/strict';
import fc from 'fast-check';
import { entriesOf } from '../../../../lib/data';
import { sanitizeForSlack, sanitizeMarkdown, sanitizeText } from '../../../../lib/sanitize';
import { readYaml } from '../../../../lib/yaml';
import { readChannelSettings } from '../../model/channel-config';

describe('sanitized text', () => {
  const pieces = [
    ...['@', 'owner', '@here', '<', '!here>', '<at user_id="all">', '<img src=x>', '!', '[a](https://a.invalid)'],
    ...['&#64;', '&commat;', '/', 'deploy', '\n', '\r', ' ', '`', '```', '**', 'Closes', 'fixed:', 'resolve', ' #1'],
    ...[' acme/shop#2', ' https://github.com/a/b/issues/3', '修复'],
  ];

  it('reads the same, and mentions, commands, loads and closes nothing', () => {
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
    const harmless = (text) => {
      const markdown = sanitizeMarkdown(text);
      assert.equal(markdown.replaceAll('\u200b', ''), text);
      assert.doesNotMatch(markdown, /!\[|&#?\w+;|(close|fix|resolve)[^]*(#\d|issues\/\d)/i);
      for (const safe of [markdown, sanitizeText(text)]) assert.doesNotMatch(safe, /@\w|<[a-z!@]|^\s*[/!][a-z]/im);
      assert.doesNotMatch(sanitizeForSlack(text), /[<>]|@\w/);
    };
    fc.assert(fc.property(texts, harmless), { seed: 1, numRuns: 2000 });
  });

  it('leaves ordinary text alone', () => {
    const text = 'Fixed src/a.ts, where a < b && c.\n\n- [The report](https://a.invalid/r?a=1&b=2)';
    assert.equal(sanitizeMarkdown(text), text);
  });
});

describe("the channels' settings", () => {
  function read(yaml) {
    const problems = [];
    const report = (line, message) => problems.push(`${line}: ${message}`);
    return { settings: readChannelSettings(entriesOf(readYaml(yaml, report)), report), problems };
  }

  it('are read as people write them', () => {
    const yaml = `GitHub: [https://github.com/acme/shop.git, acme/docs.js]\nslack: yes\nlisten: 9000\nallow: [x]
schedules:\n  - { name: nightly, cron: "0  3 * * *", text: Mend it., catch_up: no }`;
    assert.deepEqual(read(yaml), {
      problems: [],
      settings: {
        ...{ port: 9000, slack: true, feishu: false, webhook: false },
        github: { repositories: ['acme/shop', 'acme/docs.js'], pollSeconds: 60, mention: 'longhaul' },
        schedules: [{ name: 'nightly', cron: '0 3 * * *', text: 'Mend it.', catchUp: false }],
      },
    });
  });

  it('take no secret, endpoint or address, and name each mistake', () => {
    for (const [yaml, problem] of [
      ['github:\n  repository: a/b\n  token: hush', /^3: .*never belong.*GITHUB_TOKEN/],
      ['github: { repository: a/b, apiUrl: hush }', /never belong/],
      ['slack: { token: hush }', /true or false.*SLACK_BOT_TOKEN/],
      ['listen: 0.0.0.0:80', /LONGHAUL_LISTEN_HOST/],
      ['github: { repository: a/b, pollSecond: 5 }', /Did you mean "pollSeconds"/],
      ['github: a/..', /not a repository/],
      ['github: { mention: bot }', /needs its repositories/],
      ['schedules: { name: a, cron: "* * *", text: b }', /five fields/],
      ['schedules: { name: a, cron: "@daily", text: b, timezone: Mars }', /not a time zone/],
    ]) {
      const said = read(yaml).problems.join('\n');
      assert.match(said, problem);
      assert.doesNotMatch(said, /hush/);
    }
  });
});
