import assert from 'node:assert/strict';
import { advance, journal, NO_TEST_CHANGES, plan } from '../../../../test/support/played-journal';
import { dueSteps } from '../../../app/due-steps';
import { openValidation } from '../../../core/mission';
import { overlappedValidation } from '../../../core/queue';
import { failuresOf } from '../model/due';

/** Plays a mission until the guards of its first milestone have run. `change` edits the plan. */
function validating({ change = () => undefined, objections = [] } = {}) {
  const played = journal({ provisional: true, yes: true });
  const { mission, record } = played;
  while (played.due()?.milestone !== 'm1') advance(played);
  change(mission.plan);
  record({ type: 'proof_place_chosen', place: { kind: 'checkout', digest: '', names: [] } });
  record({ type: 'validation_started', id: 'V1', milestone: 'm1', snapshot: 'first', idle: [] });
  record({ type: 'guards_checked', objections });
  return played;
}

const dueIn = ({ mission }) => dueSteps(mission, 0).map(({ kind, feature, milestone }) => feature ?? milestone ?? kind);

describe('the next milestone', () => {
  const server = { name: 'web', start: 'npm start', port: 3000, dependsOn: [] };
  const withAssertion = (at, assertion, services) => (each) => {
    Object.assign(each.contract.assertions[at], assertion);
    each.project.services = services;
  };

  it('begins beside the validation if no assertion needs a server', () => {
    assert.deepEqual(dueIn(validating({ change: withAssertion(0, {}, [server]) })), ['b', 'm1']);
  });

  for (const [reason, change] of Object.entries({
    'a check uses a service': withAssertion(0, { surface: 'api' }, [server]),
    'a check starts a service itself': withAssertion(0, { check: 'npm start & curl localhost:3000' }, [server]),
    'Acceptance must start a server that is not declared': withAssertion(0, { check: undefined, surface: 'ui' }, []),
    'its own handoff will start a service': withAssertion(1, { surface: 'api' }, [server]),
  }))
    it(`waits if ${reason}`, () => assert.deepEqual(dueIn(validating({ change })), ['m1']));

  it('waits for the fix if a guard has already failed', () => {
    const objections = [{ kind: 'conflict', subject: 'file', text: 'has conflict markers', evidence: [] }];
    assert.deepEqual(dueIn(validating({ objections })), ['m1']);
  });
});

describe('a review that ended before the experiments', () => {
  function verdictAfter(tests) {
    const { mission, record } = validating();
    record({ type: 'verdict_given', validator: 'scrutiny', verdict: { findings: [], assertions: [], cleared: [] } });
    record({ type: 'proof_decided', from: 'start', checks: [], failures: [], tests: { ...NO_TEST_CHANGES, ...tests } });
    return openValidation(mission).verdicts.scrutiny;
  }

  it('counts only if they find no old test that it should have seen', () => {
    assert.ok(verdictAfter({ testFiles: ['a.test.js'] }));
    assert.equal(verdictAfter({ allowedTests: ['adds'] }), undefined);
    assert.equal(verdictAfter({ editedTestFiles: ['a.test.js'] }), undefined);
  });
});

describe('a validation beside a later slice', () => {
  function overlapped() {
    const played = validating();
    advance(played);
    assert.ok(overlappedValidation(played.mission));
    return played;
  }

  const moved = { before: 'second', after: 'third', paths: ['file'] };
  for (const event of [
    { type: 'branch_merged', branch: 'main', commit: 'c', base: 'moved', conflicts: [], ...moved },
    { type: 'plan_amended', plan, digest: '', changes: [] },
    { type: 'tests_excluded', names: ['old'] },
  ])
    it(`ends with ${event.type}, and cannot pass afterwards`, () => {
      const played = overlapped();
      played.record(event);
      assert.ok(!dueIn(played).includes('m1'));
      played.record({ type: 'validation_finished', milestone: 'm1', failures: [], changes: [], changedSince: [] });
      assert.equal(played.mission.validation.sealed.size, 0);
    });

  it('does not fail for an assertion that was waived while its check ran', () => {
    const { mission, record } = overlapped();
    record({ type: 'assertion_waived', id: 'VAL-a', reason: 'Not needed.' });
    const failures = [{ kind: 'assertion', subject: 'VAL-a', text: 'fails', evidence: [] }];
    record({ type: 'proof_decided', from: 'start', checks: [], failures, tests: NO_TEST_CHANGES });
    record({ type: 'verdict_given', validator: 'scrutiny', verdict: { findings: [], assertions: [], cleared: [] } });
    assert.deepEqual(failuresOf(mission, openValidation(mission)), []);
  });
});
