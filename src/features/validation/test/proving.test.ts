import assert from 'node:assert/strict';
import { advance, journal, plan } from '../../../../test/support/played-journal';
import { idleCommands, lastSealed } from '../model/proving';
import { remedyFor } from '../model/remedy';

function before(milestone) {
  const played = journal({ provisional: true });
  while (played.due()?.milestone !== milestone) advance(played);
  return played;
}

describe('the last sealed tree', () => {
  it('is the starting tree until a milestone has passed', () => {
    const played = before('m1');
    advance(played, true);
    assert.equal(lastSealed(played.mission), played.mission.validation.baseline.snapshot);
  });

  it('is the starting tree again when an undo has broken the seal', () => {
    const { mission, record } = before('m2');
    assert.equal(lastSealed(mission), mission.validation.history[0].snapshot);
    assert.notEqual(lastSealed(mission), mission.validation.baseline.snapshot);
    record({ type: 'slices_undone', slices: ['S1'], before: 'x', after: 'y', paths: ['file'] });
    assert.equal(lastSealed(mission), mission.validation.baseline.snapshot);
  });
});

describe('a failed validation whose fix is not planned yet', () => {
  function resumedAfter(...events) {
    const played = before('m1');
    advance(played, true);
    for (const event of [...events, { type: 'mission_resumed' }]) played.record(event);
    return played.due();
  }

  it('gets its fix after a crash, and another look after a pause', () => {
    assert.equal(resumedAfter().event.type, 'fix_planned');
    assert.equal(resumedAfter({ type: 'mission_paused', reason: 'Paused.', cause: 'owner' }).kind, 'validate');
  });
});

describe("the project's commands", () => {
  const project = {
    commands: { install: 'npm ci', 'build:web': 'make', lint: 'lint', 'test:web': 'web', 'test:api': 'api' },
    settings: {
      'build:web': { paths: ['web'] },
      'test:web': { paths: ['web'] },
      'test:api': { paths: ['api/package.json'] },
    },
    services: [],
  };
  const { mission } = journal({}, { plan: { ...plan, project } });
  const idleAfter = (...paths) =>
    idleCommands(
      mission,
      paths.map((path) => ({ path, kind: 'modified' })),
    );

  it('are idle only if they name paths, none has changed, and they build nothing', () => {
    assert.deepEqual(idleAfter(), ['test:web', 'test:api']);
    assert.deepEqual(idleAfter('web/src/cart.js', 'README.md'), ['test:api']);
  });

  it("take a lock file's change for its manifest's", () => {
    assert.deepEqual(idleAfter('api/package-lock.json'), ['test:web']);
  });
});

describe('a test that was weakened under a hook, in no slice', () => {
  it('is put to the owner, who may have done it, and goes to Development once they refuse it', () => {
    const { mission, record, due } = before('m1');
    const failures = [{ kind: 'weakened', subject: 'cart.test.js', text: 'lost a test', evidence: [] }];
    record({ type: 'files_changed', paths: ['cart.test.js'] });
    const remedy = () => remedyFor(mission, { milestone: 'm1', failures });
    assert.deepEqual(remedy(), { type: 'objections_raised', failures });
    record(remedy());
    record({ type: 'objections_answered', refusal: 'Not mine.' });
    assert.equal(due().event.failures[0].refusal, 'Not mine.');
  });
});
