import assert from 'node:assert/strict';
import { advance, journal, plan } from '../../../../test/support/played-journal';
import { checkDecision, deservesRetry, idleCommands, installCheck, lastSealed } from '../model/proving';
import { remedyFor } from '../model/remedy';

const TRIAL = { kind: 'assertion', subject: 'VAL-a', command: 'check a' } as const;
const run = (id, exitCode, more = {}) => ({
  ...({ id, by: 'runner', kind: 'command', command: TRIAL.command, exitCode } as const),
  ...{ timedOut: false, seconds: 0, snapshot: 'tree', tainted: false, ...more },
});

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
    commands: { install: 'npm ci', lint: 'lint', 'test:web': 'web', 'test:api': 'api' },
    settings: { install: { cwd: 'web' }, 'test:web': { paths: ['web'] }, 'test:api': { paths: ['api/package.json'] } },
    services: [],
  };
  const { mission } = journal({}, { plan: { ...plan, project } });
  const idleAfter = (...paths) =>
    idleCommands(
      mission,
      paths.map((path) => ({ path, kind: 'modified' })),
    );

  it('are idle only if they name paths, and none has changed', () => {
    assert.deepEqual(idleAfter(), ['test:web', 'test:api']);
    assert.deepEqual(idleAfter('web/src/cart.js', 'README.md'), ['test:api']);
  });

  it("take a lock file's change for its manifest's", () => {
    assert.deepEqual(idleAfter('api/package-lock.json'), ['test:web']);
  });

  it('install in the folder that is set, if they install at all', () => {
    assert.deepEqual(installCheck(project), { kind: 'command', subject: 'install', command: 'npm ci', cwd: 'web' });
    assert.equal(installCheck(plan.project), undefined);
  });
});

describe('a second run of a check', () => {
  it('is for a new failure, and not for a pass, a deadline or a missing program', () => {
    const { mission } = before('m1');
    const firsts = [run('E1', 1), run('E1', 0), run('E1', 124, { timedOut: true }), run('E1', 127, { missing: true })];
    assert.deepEqual(
      firsts.map((first) => deservesRetry(mission, TRIAL, first)),
      [true, false, false, false],
    );
  });

  it('is not for what failed in the round before', () => {
    const played = before('m1');
    advance(played, true);
    assert.equal(deservesRetry(played.mission, TRIAL, run('E9', 1)), false);
    assert.equal(deservesRetry(played.mission, { ...TRIAL, subject: 'VAL-b' }, run('E9', 1)), true);
  });

  it('is not for a result that this validation has confirmed for another assertion', () => {
    const { mission, record } = before('m1');
    record({ type: 'validation_started', id: 'V1', milestone: 'm1', snapshot: 'tree', idle: [] });
    record({ type: 'evidence_recorded', evidence: run('E1', 1) });
    record({ type: 'trial_decided', trial: TRIAL, evidence: 'E1', flaky: false });
    assert.equal(deservesRetry(mission, { ...TRIAL, subject: 'VAL-b' }, run('E1', 1)), false);
  });

  for (const [name, first, second, evidence, flaky] of [
    ['is not needed for a pass', run('E1', 0), undefined, 'E1', false],
    ['that passes on the same tree shows a flaky check', run('E1', 1), run('E2', 0), 'E2', true],
    ['that fails confirms the failure', run('E1', 1), run('E2', 1), 'E2', false],
    ['proves nothing on a tree that the first has changed', run('E1', 1), run('E2', 0, { snapshot: 'x' }), 'E1', false],
  ]) {
    it(name, () => {
      assert.deepEqual(checkDecision(TRIAL, first, second), { type: 'trial_decided', trial: TRIAL, evidence, flaky });
    });
  }
});

describe('a test that was weakened under a check, in no slice', () => {
  it('is put to the owner, who may have done it, and goes to Development once they refuse it', () => {
    const { mission, record } = before('m1');
    const failures = [{ kind: 'weakened', subject: 'cart.test.js', text: 'lost a test', evidence: [] }];
    record({ type: 'files_changed', paths: ['cart.test.js'] });
    const remedy = () => remedyFor(mission, { milestone: 'm1', failures });
    assert.deepEqual(remedy(), { type: 'objections_raised', failures });
    record(remedy());
    record({ type: 'objections_answered', refusal: 'Not mine.' });
    assert.equal(remedy().type, 'fix_planned');
  });
});
