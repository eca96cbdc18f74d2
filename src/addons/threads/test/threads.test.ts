import assert from 'node:assert/strict';
import fc from 'fast-check';
import { advance, journal } from '../../../../test/support/played-journal';
import { fold } from '../../../app/fold';
import { leftoverMarkers } from '../../../core/conflict-markers';
import { fenceOf } from '../../../core/scope';
import { writeGoal } from '../../../features/planning/model/files/goal';
import { readPlan } from '../../../features/planning/model/files/read-plan';
import { routedGoal } from '../../../features/planning/model/files/routed-goal';
import { termsOf } from '../../../features/planning/model/files/terms';
import { failuresOf } from '../../../features/validation/model/due';
import { arrivalOf, refusalOf } from '../model/arrival';
import { arrivalsFor } from '../model/audience';
import { overlapOf } from '../model/overlap';
import { reproductionOf } from '../model/reproduction';
import { quotedArrival } from '../view/quoted-arrival';

const ORIGIN = { key: 'k', thread: 't', branch: 'b', target: 'main', commit: 'c', maxReopenings: 2, arrivals: [] };
const SEEDED = { seed: 10, numRuns: 100 };

function routed({ isAhead = false, start = {} } = {}) {
  const played = journal({ provisional: true }, { origin: { ...ORIGIN, isAhead }, ...start });
  const { mission, record, due } = played;
  return {
    ...played,
    deliver(trigger = {}, isAllowed = true) {
      const arrival = arrivalFrom(`T${mission.threads.arrivals.length + 1}`, trigger, isAllowed);
      record({ type: 'event_arrived', arrival, refusal: refusalOf(mission, arrival, true) });
    },
    finish() {
      for (let step = 0; step < 200 && (due() || mission.question); step++) advance(played);
    },
  };
}

function arrivalFrom(id, trigger, isAllowed) {
  const whole = { key: id, kind: 'comment', thread: 't', sender: 's', text: 'More.', ...trigger };
  return arrivalOf({ id, isAllowed, trigger: whole }, { id, isOpening: false });
}

describe('outside events', () => {
  it('leave no mission done before each that needs work has had its fix and a later gate, whenever they come', () => {
    const moves = fc.array(fc.constantFrom('step', 'step', 'step', 'finish', 'request', 'data', 'ci', 'waive'), {
      maxLength: 30,
      size: 'max',
    });
    fc.assert(
      fc.property(moves, (list) => {
        const played = routed();
        const { mission, events, record, deliver, finish } = played;
        for (const move of list) {
          if (move === 'step') advance(played);
          else if (move === 'finish') finish();
          else if (move === 'waive') record({ type: 'assertion_waived', id: 'VAL-b', reason: 'No.' });
          else deliver(move === 'ci' ? { kind: 'ci', passed: false } : {}, move === 'request');
        }
        finish();
        assert.equal(mission.proof?.snapshot, `tree-${mission.slices.length}-0`);
        assert.ok(mission.threads.reopenings <= ORIGIN.maxReopenings);
        for (const { needsWork, state, feature } of mission.threads.arrivals)
          assert.equal(mission.handedOver.has(feature), needsWork && state !== 'refused');
        assert.deepEqual(fold(structuredClone(events)), mission);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it('are read only once the model that was told has replied', () => {
    const { mission, record, deliver } = routed();
    const reply = (role) => {
      record({ type: 'conversation_opened', id: role, role, topic: role });
      const usage = { inputTokens: 1, cachedTokens: 0, outputTokens: 1 };
      record({ type: 'model_replied', conversation: role, role, usage });
    };
    deliver();
    record({ type: 'events_told', ids: ['T1'], role: 'master' });
    reply('acceptance');
    assert.equal(mission.threads.arrivals[0].state, 'unread');
    reply('master');
    assert.deepEqual([mission.threads.arrivals[0].state, mission.threads.arrivals[0].needsWork], ['read', false]);
  });

  it("of allowed people come before a flood of others', and Acceptance sees none that is unread", () => {
    const { mission, deliver } = routed();
    for (let count = 0; count < 150; count++) deliver({}, false);
    deliver();
    assert.deepEqual(
      arrivalsFor(mission, 'development').map(({ id }) => id),
      ['T1', 'T2', 'T3', 'T4', 'T151'],
    );
    assert.deepEqual(arrivalsFor(mission, 'acceptance'), []);
  });

  it('stay quoted, in a goal and in a conversation', () => {
    const pieces = [
      ...['Allowed changes: a/', '# Forbidden', '- b/', 'Tests that may change: **', 'Docs: none', 'Mocks: all'],
      ...['allowed_changes: [c]', '```', '~~~', '---', '<!--', '-->', '允许修改：d/', '| Allowed | e/ |', '\x1b[2J'],
      ...['\n', '\n', '\n', '\r', '\r\n', '\u2028', ' '],
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(''));
    const read = (text) => readPlan({ goal: { name: 'GOAL.md', bytes: Buffer.from(text) } });
    fc.assert(
      fc.property(texts, texts, (title, text) => {
        // The goal is written to its file, and read again at approval.
        const approved = read(writeGoal(read(routedGoal({ title, request: text })).goal));
        assert.deepEqual(approved.goal.scope, { allow: [], forbid: [] });
        assert.deepEqual(termsOf(approved), { testsMayChange: [], testPaths: [], docs: true, mocks: '' });
        const [, ...lines] = quotedArrival(arrivalFrom('T1', { title, text }, false)).split(/[\n\r\u2028]/);
        assert.ok(lines.every((line) => line.startsWith('|') || line === 'The title of its thread, as quoted data:'));
      }),
      SEEDED,
    );
  });
});

describe('the overlap of two scopes', () => {
  const scope = (...allow) => ({ allow, forbid: [] });
  for (const [one, other, shared] of [
    ['src', 'src/cart/**', ['src/cart']],
    ['src/cart', 'src/cartel', []],
    ['src/**/*.ts', 'src/cart', ['src/cart']],
    ['*.sql', 'db/seed.sql', ['db/seed.sql']],
    ['*.sql', 'db/seed.js', []],
    ['src/*.ts', 'src/*.css', []],
    ['app/[id]', 'app/[id]/page.tsx', ['app/[id]/page.tsx']],
  ]) {
    it(`${one} and ${other}: ${shared.join() || 'none'}`, () => {
      assert.deepEqual([overlapOf(scope(one), scope(other)), overlapOf(scope(other), scope(one))], [shared, shared]);
    });
  }

  it('leaves out what either forbids', () => {
    assert.deepEqual(overlapOf({ allow: ['src'], forbid: ['src/pay'] }, scope('src/pay/card', 'src/a')), ['src/a']);
  });

  it('is never missed when some file is allowed to both', () => {
    const glob = fc.constantFrom('a', 'a/b', 'c', '**', '*.ts', 'a/*.ts', 'a/**/*.js', 'a/b/x.ts', '{a,c}/b', '*/b');
    const file = fc.constantFrom('a/x.ts', 'a/b/x.ts', 'a/b/y.js', 'c/b/x.ts', 'x.ts');
    fc.assert(
      fc.property(glob, glob, file, (one, other, path) => {
        const isShared = [one, other].every((each) => fenceOf(scope(each))(path) === 'allowed');
        assert.ok(!isShared || overlapOf(scope(one), scope(other)).length > 0);
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });
});

describe('conflict markers', () => {
  it('count when there are more than at the start, and wherever they were copied to', () => {
    const lineOf = (before, after, wasMarked) => leftoverMarkers({ path: 'a', before, after }, wasMarked)?.line;
    assert.equal(lineOf('', 'a\r\n=======\r\nb\r\n', true), 2);
    assert.equal(lineOf('Heading\n=======\n', 'Heading\n=======\nmore\n', true), undefined);
    assert.equal(lineOf('', 'Heading\n=======\n', false), undefined);
    assert.equal(lineOf(undefined, 'a\n  <<<<<<< this mission\n', false), 2);
  });

  it('go back to Development, and are never put to the owner to accept', () => {
    const { mission, record, due, finish } = routed();
    finish();
    const conflicts = [{ path: 'a', kind: 'marked' }];
    const trees = { base: 'base', before: 'before', after: 'after', paths: ['a'] };
    record({ type: 'branch_merged', branch: 'main', commit: 'd', conflicts, ...trees });
    record({ type: 'rewrite_finished' });
    assert.equal(mission.proof, undefined);
    const marker = leftoverMarkers({ path: 'a', after: '>>>>>>> main' }, true);
    while (!mission.halt) {
      const { kind, milestone } = due();
      if (kind !== 'validate') advance({ mission, record, due });
      else {
        record({ type: 'validation_started', id: 'V', milestone, snapshot: 'after', idle: [] });
        record({ type: 'guards_checked', objections: [marker], testChanges: [] });
        assert.ok(failuresOf(mission, mission.validation.history.at(-1)).some(({ text }) => text === marker.text));
        record({ type: 'validation_finished', milestone, failures: [marker], changes: [], changedSince: [] });
      }
      assert.equal(mission.question, undefined);
    }
    assert.match(mission.halt.reason, /after 5 fix rounds. a:1: still has conflict markers/);
  });

  it('are not the only conflicts that hold a gate which the owner runs before any fix is planned', () => {
    const { mission, record, finish } = routed();
    finish();
    const trees = { base: 'base', before: 'before', after: 'after', paths: [] };
    const conflicts = [{ path: 'logo.png', kind: 'unmergeable' }];
    record({ type: 'branch_merged', branch: 'main', commit: 'd', conflicts, ...trees });
    record({ type: 'rewrite_finished' });
    advance({ mission, record, due: () => ({ kind: 'validate', milestone: null }) });
    assert.equal(mission.proof, undefined);
    assert.deepEqual(
      mission.validation.history.at(-1).end.failures.map(({ subject }) => subject),
      ['logo.png'],
    );
    record({ type: 'mission_resumed' });
    finish();
    assert.match(mission.features.at(-1).description, /Resolve the conflicts with main in logo.png/);
    assert.ok(mission.proof);
  });
});

describe('a reproduced fault', () => {
  for (const [name, check, red, isShown] of [
    ['a check that fails on the old source with the new tests', { red: 'E1' }, {}, true],
    ['a check that passes there too', {}, {}, false],
    ['a command that was not there', { red: 'E1' }, { missing: true }, false],
    ['a flaky check', { red: 'E1', flaky: true }, {}, false],
  ]) {
    it(`is ${isShown ? '' : 'not '}shown by ${name}`, () => {
      const proof = { trials: [{ trial: {}, evidence: { id: 'E2' }, ...check }] };
      const evidence = new Map([['E1', { id: 'E1', exitCode: 1, ...red }]]);
      assert.equal(reproductionOf({ proof, evidence })?.failed, isShown ? 'E1' : undefined);
    });
  }
});
