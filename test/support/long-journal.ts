const SLICES_IN_A_MILESTONE = 20;
const STEPS_IN_A_SLICE = 16;
const START = Date.parse('2026-01-05T08:00:00Z');

const right = (answer) => ({ expected: answer, answer, grade: 'right', why: '' });
const evidence = (id, by) => ({
  type: 'evidence_recorded',
  evidence: {
    id,
    by,
    kind: 'command',
    command: 'npm test',
    exitCode: 0,
    timedOut: false,
    seconds: 2,
    snapshot: 'tree',
    tainted: false,
  },
});

/**
 * The made-up journal of a mission with this many features, each with an assertion and a slice of about 75 events.
 * Its parts come stamped, in the order they are asked for: first `opening`, and then each `slice`.
 */
export function longJournal(size) {
  const milestoneOf = (index) => `part-${Math.floor(index / SLICES_IN_A_MILESTONE) + 1}`;
  const indexes = [...Array(size).keys()];
  const plan = {
    goal: {
      title: 'Move every module to the new client',
      text: 'Move every module.',
      scope: { allow: [], forbid: [] },
    },
    contract: {
      text: '',
      assertions: indexes.map((index) => ({
        id: `VAL-MOVE-${index + 1}`,
        title: `Module ${index + 1} uses the new client`,
        description: '',
        check: 'npm test',
      })),
    },
    features: indexes.map((index) => ({
      id: `module-${index + 1}`,
      milestone: milestoneOf(index),
      description: `Move module ${index + 1}.`,
      fulfills: [`VAL-MOVE-${index + 1}`],
      status: 'pending',
      ...{ dependsOn: [], preconditions: [], expectedBehavior: [], verificationSteps: [] },
    })),
    project: { commands: {}, services: [] },
  };
  let [seq, now, done, contexts, tokens] = [0, START, 0, 0, 0];
  const stamp = (event) => ({
    ...event,
    seq: ++seq,
    at: new Date((now += event.type === 'model_replied' ? 4000 : 50)).toISOString(),
  });
  const call = () => ({ conversation: `C${contexts}-development`, role: 'development' });

  function* newContext() {
    contexts++;
    tokens = 9000;
    yield { type: 'conversation_opened', id: call().conversation, role: 'development', topic: 'development' };
  }

  function* opening() {
    const options = { yes: true, maxMinutes: size * 2, maxSteps: size * 30, maxTokens: size * 2e6, maxCost: size / 2 };
    yield { type: 'mission_started', id: '20260105-080000-move', worktree: '', timings: {}, plan, options };
    const models = { master: 'scripted', development: 'scripted', acceptance: 'scripted' };
    yield { type: 'runner_started', pid: 1, models, sandbox: null, ignoresCase: false, browser: null };
    yield { type: 'plan_approved', plan, unattended: true };
    yield { type: 'baseline_recorded', snapshot: 'tree', trials: [] };
    yield* newContext();
  }

  function* slice() {
    const number = ++done;
    const [id, path] = [`S${number}`, `src/module-${number}.js`];
    yield { type: 'slice_started', id, feature: `module-${number}`, snapshot: 'tree' };
    for (let step = 0; step < STEPS_IN_A_SLICE; step++) {
      const usage = { inputTokens: (tokens += 700), cachedTokens: tokens - 700, outputTokens: 200, cost: tokens / 4e6 };
      yield { type: 'model_called', ...call() };
      yield { type: 'model_replied', ...call(), usage };
      yield { type: 'tool_called', role: 'development', tool: 'edit', subject: path };
      if (step % 5 === 0) yield { type: 'files_changed', paths: [path] };
      if (step % 7 === 0) yield evidence(`E${seq}`, 'development');
      yield { type: 'tool_finished', role: 'development', call: `call ${seq}`, result: `result ${seq}`, about: 'edit' };
    }
    const changes = [{ path, kind: 'modified' }];
    const summary = `Module ${number} is moved.`;
    yield {
      type: 'slice_finished',
      slice: id,
      outcome: 'done',
      summary,
      snapshot: 'tree',
      changes,
      ignored: [],
      failures: [],
    };
    if (number === 1) {
      yield { type: 'review_requested', slice: id };
      yield {
        type: 'slice_reviewed',
        review: { slice: id, ruling: 'approve', text: '', comments: [], edits: '' },
        unattended: true,
      };
    }
    yield { type: 'slice_inspected', slice: id, findings: [] };
    if (number % 4 === 0) yield* compaction();
    if (number % SLICES_IN_A_MILESTONE === 0) yield* validation(milestoneOf(number - 1));
  }

  function* compaction() {
    const tokensBefore = tokens;
    yield { type: 'compaction_started', conversation: call().conversation, cause: 'boundary', tokens };
    yield { type: 'context_compacted', conversation: call().conversation, summary: 'So far, so good.' };
    yield* newContext();
    yield { type: 'questions_asked', fact: 'Amounts are in cents.', cue: 'amounts' };
    const answers = {
      criteria: right('Each module moves.'),
      next: right(`module-${done + 1}`),
      fact: right('In cents.'),
    };
    yield { type: 'questions_answered', answers, tokensBefore, tokensAfter: tokens };
  }

  function* validation(milestone) {
    const proof = `E${seq}`;
    yield { type: 'validation_started', id: `V${done / SLICES_IN_A_MILESTONE}`, milestone, snapshot: 'tree', idle: [] };
    yield evidence(proof, 'runner');
    for (const { id } of plan.contract.assertions.slice(0, done))
      yield {
        type: 'trial_decided',
        trial: { kind: 'assertion', subject: id, command: 'npm test' },
        evidence: proof,
        flaky: false,
      };
    yield { type: 'guards_checked', objections: [], testChanges: [] };
    yield { type: 'verdict_given', validator: 'scrutiny', verdict: { findings: [], assertions: [], cleared: [] } };
    yield { type: 'validation_finished', milestone, failures: [], changes: [], changedSince: [] };
  }

  return {
    opening: () => Array.from(opening(), stamp),
    slice: () => Array.from(slice(), stamp),
    conversation: () => call().conversation,
  };
}
