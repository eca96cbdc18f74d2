import assert from 'node:assert/strict';
import fc from 'fast-check';
import { dueSteps } from '../../src/app/due-steps';
import { apply, fold } from '../../src/app/fold';
import { statusOf } from '../../src/app/status';

/** These make up most of a journal, and would take most of the changes. */
const ROUTINE = /^(model_|tool_|command_|files_|watch_)/;

/** Each gives an event as a faulty runner might have recorded it. */
const FORGERIES = {
  evidence_recorded: ({ evidence }) => ({ evidence: { ...evidence, exitCode: 1 } }),
  validation_started: () => ({ milestone: null }),
  validation_finished: () => ({ milestone: null, failures: [] }),
  verdict_given: ({ verdict }) => ({
    verdict: { ...verdict, assertions: verdict.assertions.map((each) => ({ ...each, evidence: [] })) },
  }),
};

const CHANGES = {
  drop: (events, from, length) => events.splice(from, length),
  move: (events, from, length, to) => events.splice(to, 0, ...events.splice(from, length)),
  repeat: (events, from, length, to) => events.splice(to, 0, ...events.slice(from, from + length)),
  forge: (events, from) => events.splice(from, 1, { ...events[from], ...FORGERIES[events[from].type]?.(events[from]) }),
};

/** Counted from the end, where the gate is. fast-check favours small numbers. */
const place = fc.oneof(fc.nat(20), fc.nat(10_000));
const change = fc.record({
  kind: fc.constantFrom(...Object.keys(CHANGES)),
  from: place,
  to: place,
  length: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 20 })),
});

/**
 * Drops, moves, repeats and forges events of the journals that `journals` generates, and folds the result. Gives how
 * many of those still reached done, and how many did not.
 */
export function checkDisorder(journals, parameters) {
  const counts = { done: 0, notDone: 0 };
  const property = fc.property(journals, fc.array(change, { minLength: 1, maxLength: 6 }), (journal, changes) => {
    const [start, ...events] = journal().filter(({ type }) => !ROUTINE.test(type));
    const at = (back) => events.length - 1 - (back % events.length);
    for (const { kind, from, length, to } of changes)
      if (events.length > 0) CHANGES[kind](events, at(from), length, at(to));
    counts[follow(start, events) ? 'done' : 'notDone']++;
  });
  fc.assert(property, parameters);
  return counts;
}

/** An event on which the fold or the due steps throw would stop the runner, so it is left out. Says whether it ends as done. */
function follow(start, events) {
  const taken = [start];
  let mission = fold(structuredClone(taken));
  for (const event of events) {
    const wasDone = statusOf(mission).status === 'done';
    let due;
    try {
      apply(mission, structuredClone(event));
      due = dueSteps(mission, Date.parse(mission.updatedAt));
      taken.push(event);
    } catch {
      mission = fold(structuredClone(taken));
      continue;
    }
    try {
      assertSound(mission, due, taken, wasDone);
    } catch (error) {
      throw new Error(`${error.message}\nThe order: ${taken.map(({ seq, type }) => `${seq} ${type}`).join(', ')}`, {
        cause: error,
      });
    }
  }
  return statusOf(mission).status === 'done';
}

function assertSound(mission, due, events, wasDone) {
  const { status } = statusOf(mission);
  if (status === 'done' && !wasDone) assertGatePassed(events);
  if (status === 'running' || status === 'planning') assert.ok(due.length > 0, 'Nothing is due, and nobody is asked.');
  if (due.some(({ kind, milestone }) => kind === 'validate' && milestone === null)) assertAllHandedOff(events);
}

const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);

/** The rule, read off the events alone, with none of the fold's code. */
function assertGatePassed(events) {
  const gate = events.slice(events.findLastIndex(({ type }) => type === 'validation_started'));
  const [{ milestone, snapshot }] = gate;
  assert.deepEqual([milestone, gate.at(-1).type], [null, 'validation_finished'], 'Done, and not by a gate.');
  assert.ok(ofType(gate, 'guards_checked').length > 0, 'Done, and the guards did not run.');
  const moved = gate.findLast(({ type }) => /^slices?_(finished|undone|redone)$/.test(type));
  assert.equal(moved?.snapshot ?? moved?.after ?? snapshot, snapshot, 'Done, and the work changed under the gate.');
  assertAllHandedOff(events);

  const { contract, project } = ofType(events, 'plan_approved')[0].plan;
  const commands = [...Object.values(project.commands), ...contract.assertions.flatMap(({ check }) => check ?? [])];
  for (const command of commands) {
    const decided = ofType(gate, 'proof_decided').at(-1);
    const check = decided?.checks.find(({ trial }) => trial.command === command);
    const run = ofType(events.slice(0, events.lastIndexOf(decided)), 'evidence_recorded').findLast(
      ({ evidence }) => evidence.id === check?.evidence && evidence.snapshot === snapshot,
    );
    assert.ok(run, `Done, and the gate did not run ${command} on its tree.`);
    assert.ok(run.evidence.exitCode === 0 || failedAtFirst(events, command), `Done, and ${command} failed.`);
  }
  for (const { id } of contract.assertions.filter(({ check }) => !check))
    assert.ok(wasSeenToHold(events, id, snapshot), `Done, and ${id} has no evidence on the final tree.`);
}

/** A project's command that was red before the mission may stay so. A check may not. */
function failedAtFirst(events, command) {
  const ids = ofType(events, 'baseline_recorded').flatMap(({ trials }) =>
    trials.flatMap(({ trial, evidence }) => (trial.kind === 'command' && trial.command === command ? evidence : [])),
  );
  return ofType(events, 'evidence_recorded').some(
    ({ evidence }) => ids.includes(evidence.id) && evidence.exitCode !== 0,
  );
}

function wasSeenToHold(events, assertion, tree) {
  let [isOnTree, gathered, holds] = [false, [], false];
  for (const { type, snapshot, evidence, verdict } of events) {
    if (type === 'validation_started') [isOnTree, gathered] = [snapshot === tree, []];
    if (type === 'evidence_recorded' && evidence.by === 'acceptance') gathered.push(evidence.id);
    const judged = isOnTree && verdict?.assertions.find(({ id }) => id === assertion);
    holds ||= judged?.passed && judged.evidence.some((id) => gathered.includes(id));
  }
  return holds;
}

function assertAllHandedOff(events) {
  const handedOff = new Set();
  const featureOf = new Map();
  let open;
  for (const event of events) {
    if (event.type === 'slice_started') featureOf.set(event.id, (open = event.feature));
    if (event.type === 'slice_finished' && ['done', 'failing'].includes(event.outcome)) handedOff.add(open);
    if (event.type === 'slices_undone') for (const id of event.slices) handedOff.delete(featureOf.get(id));
    if (event.type === 'slices_redone') for (const id of event.slices) handedOff.add(featureOf.get(id));
  }
  const { features } = ofType(events, 'plan_approved')[0].plan;
  const waiting = features.flatMap(({ id }) => (handedOff.has(id) ? [] : id));
  assert.deepEqual(waiting, [], 'The gate has come before these features.');
}
