import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { allText, assertExit, call, handoff, inTurn, setUp, shell, write } from '../../../../test/support/missions';
import { writeFiles } from '../../../../test/support/scratch';

const SECRETS = ['made-up-token-0001', 'madeUp#pass2', 'made-up-nested-0003', 'Zq8made4Up7value1Xk29Lm'];

describe("the secrets in the project's .env files (scripted model)", () => {
  it('reach commands, but neither the model nor the record', async () => {
    const test = `require('node:test').test('token', () => {
  const [, token] = /API_TOKEN=(.*)/.exec(require('fs').readFileSync('.env', 'utf8'));
  require('assert').ok(require('fs').existsSync('out.txt'), token);
});`;
    const mission = await setUp({
      files: {
        '.gitignore': '.env\n.env.local\n*.log\n',
        '.worktreeinclude': '.env\n',
        'apps/web/index.js': '',
        'token.test.js': test,
        '.agent/services.yaml': {
          commands: { test: 'node --test', lint: '. ./.env; echo "error: $API_TOKEN"; false' },
        },
      },
      plan: {
        contract: '### VAL-1: The file is there\nCheck: `node --test token.test.js`\n',
        features: [{ id: 'file', milestone: 'm1', description: 'Write out.txt.', fulfills: ['VAL-1'] }],
      },
      development: inTurn(
        shell('. ./.env; echo "length ${#API_TOKEN}"; env | sort >/dev/null; echo $API_TOKEN $DB_PASSWORD $SALT $NAME'),
        shell('cat apps/web/.env.local; cat .env apps/web/.env.local > copy.log'),
        call('read', { path: 'copy.log' }),
        call('search', { pattern: 'made', path: 'copy.log' }),
        handoff(),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    writeFiles(mission.root, {
      '.env': `API_TOKEN=${SECRETS[0]}\nexport DB_PASSWORD="${SECRETS[1]}"\nSALT=${SECRETS[3]}\nNAME=the-corner-shop\n`,
      'apps/web/.env.local': `DATABASE_URL=postgres://app:${SECRETS[2]}@db.test/shop\n`,
    });
    const result = await mission.run('--yes');
    assertExit(result, 0);
    const sent = mission.model.requests.map(allText).join('\n');
    assert.match(sent, /length 18\n.*the-corner-shop/);
    const patterns = SECRETS.flatMap((secret) => ['-e', secret]);
    const folders = [mission.store(''), join(mission.root, '.agent')];
    const search = 'grep -rlF --exclude=.env* --exclude-dir=snapshots "$@"; true';
    const stored = execFileSync('sh', ['-c', search, 'sh', ...patterns, ...folders], { encoding: 'utf8' });
    assert.deepEqual([SECRETS.filter((secret) => (sent + result.output).includes(secret)), stored], [[], '']);
  });
});
