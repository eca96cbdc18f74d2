import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventsIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, setUp, write } from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';

describe('a build that writes outside the checkout (scripted model)', () => {
  it("runs again for each tree, so that no test sees another tree's output", async () => {
    const outside = join(scratchFolder(), 'value');
    const mission = await setUp({
      files: {
        '.gitignore': 'built\n',
        'value.txt': 'good\n',
        'place.txt': outside,
        'build.sh': 'cp value.txt built; cp value.txt "$(cat place.txt)"',
        'lint.sh': 'grep -q good "$(cat place.txt)"',
        '.agent/services.yaml': { commands: { build: 'sh build.sh', lint: 'sh lint.sh' } },
      },
      plan: {
        contract: '### VAL-1: It is new\nCheck: `sh test/value.test.sh`\n',
        features: [{ id: 'value', milestone: 'm1', description: 'Change the value.', fulfills: ['VAL-1'] }],
      },
      development: inTurn(
        write('test/value.test.sh', 'grep -q new value.txt'),
        write('value.txt', 'new\n'),
        handoff(),
        write('value.txt', 'new good\n'),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const [{ failures }] = await eventsIn(mission.root, 'validation_finished');
    assert.deepEqual(
      failures.map(({ subject }) => subject),
      ['lint'],
    );
  });
});
