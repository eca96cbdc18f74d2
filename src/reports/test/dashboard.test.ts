import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { longJournal } from '../../../test/support/long-journal';
import { scratchFolder } from '../../../test/support/scratch';
import { applyChanges } from '../../../webview-ui/apply-changes';
import { scaleOf } from '../../../webview-ui/chart/scale';
import { apply, fold } from '../../app/fold';
import { Event } from '../../core/events';
import { ConversationView } from '../../hosts/client/conversation-view';
import { Feed } from '../dashboard/feed';
import { Request } from '../dashboard/request';
import { Timeline } from '../dashboard/timeline';
import { Transcript } from '../dashboard/transcript';
import { ABSENCE_MS, recordVisit } from '../dashboard/visits';

const AROUND = { status: { isWorking: true }, since: { seq: 0 }, watched: {}, drafts: {} };
const overTheWire = (changes) => JSON.parse(JSON.stringify(changes));

/** A made-up mission, its feed, and the state of a page that is sent every change. */
function following(features, options = {}) {
  const journal = longJournal(features);
  const history = journal.opening().map((event) => Event.parse(event));
  const mission = fold(history);
  Object.assign(mission.options, options);
  const feed = new Feed(mission);
  feed.record(history);
  const page = { state: applyChanges(undefined, overTheWire(feed.changes(AROUND, 0))) };
  const play = (events) => {
    for (const event of events) apply(mission, event);
    history.push(...events);
    feed.record(events);
    const changes = overTheWire(feed.changes(AROUND, 0) ?? { parts: {}, lists: {} });
    page.state = applyChanges(page.state, changes);
    return JSON.stringify(changes).length;
  };
  return { journal, history, mission, feed, page, play };
}

/** Takes events, and numbers for the seconds that pass between them. */
function spansOf(...steps) {
  const timeline = new Timeline();
  let now = 0;
  for (const step of steps) {
    if (typeof step === 'number') now += step;
    else timeline.record(step, now * 1000);
  }
  return timeline.spans.items;
}

const briefly = (spans) =>
  spans.map(({ lane, kind, start, end }) => `${lane} ${kind} ${start / 1000}-${end / 1000 || ''}`);

describe("the dashboard's feed", () => {
  it('sends no more for a slice after 10,000 events than after 100, and nothing when nothing changed', () => {
    const { journal, history, feed, play } = following(160);
    const sizes = [];
    while (history.length < 10_000 || sizes.length % 20 !== 2) sizes.push(play(journal.slice()));
    // Its numbers have more digits, and that is all.
    assert.ok(sizes.at(-1) < sizes[1] * 1.15, `${sizes[1]} bytes at first, and ${sizes.at(-1)} at last`);
    assert.ok(sizes.at(-1) < 2500);
    assert.equal(feed.changes(AROUND, 0), undefined);
  });

  it('leaves a page that followed the changes with what a new page is sent at once', () => {
    const { journal, history, mission, page, play } = following(22);
    for (let slice = 0; slice < 21; slice++) {
      const events = journal.slice();
      while (events.length > 0) play(events.splice(0, slice + 1));
    }
    const fresh = new Feed(mission);
    fresh.record(history);
    assert.deepEqual(page.state, applyChanges(undefined, overTheWire(fresh.changes(AROUND, 0))));
    const { assertions, contextEvents, contextSamples, spans, progress } = page.state;
    assert.equal(assertions.filter(({ status }) => status === 'passed').length, 20);
    assert.deepEqual(
      contextEvents.map(({ isCompaction, after }) => isCompaction && after),
      Array(5).fill(9000),
    );
    assert.equal(contextSamples.length, mission.spent.steps);
    assert.deepEqual(spans.find(({ slice }) => slice === 'S6').place, { conversation: 'C2-development', replies: 16 });
    assert.equal(progress.health, 'on-course');
  });

  it('says when the forecast outruns a budget, and when a role is stalled', () => {
    const { journal, page, play } = following(10, { maxCost: 0.2 });
    const events = journal.slice();
    play(events);
    assert.equal(page.state.progress.health, 'over-budget');
    const stall = { kind: 'repeat', reason: 'It repeats\u202e one call.' };
    play([{ ...events.at(-1), type: 'recovery_started', role: 'development', rung: 'remind', stall }]);
    const { health, why } = page.state.progress;
    assert.deepEqual([health, why], ['stalled', 'It repeats one call.']);
  });
});

describe("the dashboard's timeline", () => {
  const talk = (id, role) => ['model_called', 'model_replied'].map((type) => ({ type, conversation: id, role }));

  it("gives planning a span on each side of the owner's answer", () => {
    const [called, replied] = talk('C1', 'master');
    const opened = { type: 'conversation_opened', id: 'C1', role: 'master', topic: 'plan' };
    const spans = spansOf(
      opened,
      called,
      5,
      replied,
      { type: 'plan_proposed' },
      60,
      { type: 'plan_rejected' },
      called,
      5,
      replied,
    );
    assert.deepEqual(briefly(spans), ['master plan 0-5', 'owner question 5-65', 'master plan 65-70']);
    assert.deepEqual(spans[2].place, { conversation: 'C1', replies: 1 });
  });

  it('ends a review that a question overlaps, and one whose runner died', () => {
    const [called, replied] = talk('C2', 'acceptance');
    const opened = { type: 'conversation_opened', id: 'C2', role: 'acceptance', topic: 'S1' };
    const asked = { type: 'command_asked' };
    assert.deepEqual(briefly(spansOf(opened, called, 1, asked, 4, replied)), [
      'acceptance review 0-5',
      'owner question 1-',
    ]);
    assert.deepEqual(briefly(spansOf(opened, 1, called, 600, { type: 'runner_started' })), [
      'acceptance review 1-1',
      'owner away 1-601',
    ]);
  });

  it('keeps a pause open through an answer, and the question open through a pause', () => {
    const [asked, paused] = [{ type: 'plan_proposed' }, { type: 'mission_paused', cause: 'owner', reason: '' }];
    const [answered, resumed] = [{ type: 'plan_rejected' }, { type: 'mission_resumed' }];
    assert.deepEqual(briefly(spansOf(asked, 1, paused, 1, answered, 1, resumed)), [
      'owner question 0-2',
      'owner pause 1-3',
    ]);
    assert.deepEqual(briefly(spansOf(asked, 1, paused, 1, resumed)), ['owner question 0-', 'owner pause 1-2']);
  });

  it('shows a wait for a model from its start to its end, or to the last sign of its runner', () => {
    const call = { conversation: 'C1', role: 'master' };
    const [awaited, ended] = [
      { type: 'model_awaited', reason: '', ...call },
      { type: 'model_wait_ended', ...call },
    ];
    const retried = { type: 'model_retried', role: 'master', reason: '', waitSeconds: 3 };
    const spans = spansOf(retried, 4, awaited, 5, ended, 1, awaited, 2, { type: 'runner_started' });
    assert.deepEqual(briefly(spans), ['master retry 0-3', 'master retry 4-9', 'master retry 10-10']);
  });

  it("draws a night's wait short, and keeps the order of time", () => {
    const hour = 3_600_000;
    const { positionOf, timeAt } = scaleOf([{ lane: 'owner', start: hour, end: 11 * hour }], 0, 12 * hour);
    const places = [0, 1, 6, 11, 12].map((hours) => positionOf(hours * hour));
    assert.deepEqual(
      places.map((place) => place.toFixed(2)),
      ['0.00', '0.47', '0.50', '0.53', '1.00'],
    );
    assert.equal(Math.round(timeAt(places[2])), 6 * hour);
    assert.ok(Number.isFinite(scaleOf([], 5, 5).positionOf(5)));
  });
});

describe("the dashboard's conversation", () => {
  it('folds each result into its call as the file grows, and keeps a long one whole for a click', () => {
    const conversations = scratchFolder();
    const [view, transcript] = [new ConversationView({ conversations }, 'C1'), new Transcript()];
    const add = (text) => {
      appendFileSync(join(conversations, 'C1.jsonl'), text);
      for (const message of view.readNew()) transcript.record(message);
      return transcript.entries.drain()?.items;
    };
    assert.deepEqual(view.readNew(), []);
    const calls = [
      { id: 'a', name: 'shell', arguments: '{"command":"npm test"}' },
      { id: 'b', name: 'read', arguments: '{"path": ' },
    ];
    const first = add(
      `{"system":"","tools":[]}\n${JSON.stringify({ role: 'assistant', model: 'm', text: 'Testing.', calls })}\n`,
    );
    assert.deepEqual(
      first.map(([, { text }]) => text),
      ['Testing.', 'command: npm test', '{"path":'],
    );

    const output = `Error: \x1b[31mred\x07${'x'.repeat(50_000)}`;
    const line = `${JSON.stringify({ role: 'tool', call: 'a', text: output })}\n`;
    assert.equal(add(line.slice(0, 100)), undefined);
    const [[index, { subject, result, isError, isCut }], ...others] = add(line.slice(100));
    assert.deepEqual([index, subject, isError, isCut, others], [1, 'npm test', true, true, []]);
    assert.ok(result.startsWith('Error: redxxx') && result.length < 3100);
    assert.ok(transcript.whole(1).endsWith(output));
    assert.throws(() => add('{"role":"nobody"}\n'), /C1\.jsonl:4: this record is damaged/);
  });
});

describe("the dashboard's page", () => {
  it('can ask only for what is listed', () => {
    assert.ok(Request.safeParse({ type: 'watch', role: 'master' }).success);
    const refused = [null, { type: 'run' }, { type: 'open', what: 'file', id: 'a' }, { type: 'say', text: 20 }];
    for (const message of refused) assert.ok(!Request.safeParse(message).success);
  });

  it('keeps its new events through a brief look elsewhere, and resets them after an absence', () => {
    const glanced = recordVisit(recordVisit({}, { seq: 10, at: 0 }), { seq: 20, at: 60_000 });
    assert.equal(glanced.since, undefined);
    assert.deepEqual(recordVisit(glanced, { seq: 90, at: 60_001 + ABSENCE_MS }).since, { seq: 20, at: 60_000 });
  });
});
