import assert from 'node:assert/strict';
import fc from 'fast-check';
import { apply, fold } from '../../../app/fold';
import { planFiles } from '../../planning/model/files/plan-files';
import { readPlan } from '../../planning/model/files/read-plan';
import { gapsInNotes } from '../model/lack';
import { noteEdits } from '../model/notes-edits';
import { keyOf } from '../model/notes-entries';
import { rebuiltFrom } from '../model/rebuild';
import { repeats } from '../model/sameness';
import { briefFacts } from '../run/facts';
import { note } from '../run/note-tool';
import { notesPage } from '../view/notes-page';

const file = (text) => ({ name: 'file', bytes: Buffer.from(text) });
const plan = readPlan({
  goal: file('Do the work.'),
  contract: file('### VAL-1: It works\nCheck: `true`\n'),
  features: file('[{"id": "work", "description": "Work.", "fulfills": ["VAL-1"]}]'),
  services: file('commands: {test: npm test}'),
});
const noted = (kind, text) => ({ type: 'note_recorded', role: 'development', kind, text });

function missionWith(...events) {
  const start = { type: 'mission_started', id: 'm', worktree: '', plan, options: {}, timings: {} };
  const all = [start, { type: 'plan_approved', plan, unattended: false }, ...events];
  return fold(all.map((event, index) => ({ ...event, seq: index + 1, at: '2030-01-01T00:00:00.000Z' })));
}

describe("a person's edits to the notes", () => {
  const mission = missionWith(noted('fact', 'Prices are in *cents*.'), noted('todo', 'Rename the column.'), {
    type: 'message_sent',
    text: 'Be brief.',
  });
  const page = notesPage(mission);
  const edits = (text, base) =>
    noteEdits(mission, text, base).map(
      (edit) => `${edit.type === 'note_added' ? '+' : edit.isDone ? 'x' : '-'}${edit.kind ?? ''} ${edit.text}`,
    );
  const under = (heading, text) => page.replace(`## ${heading}\n`, `## ${heading}\n${text}\n`);
  const cases = {
    'a bullet among the facts': [under('Facts', '* Port 80 is taken.'), '+fact Port 80 is taken.'],
    'prose above a placeholder': [under('Decisions', 'Use v2,\nsince v1 ends.'), '+decision Use v2,\nsince v1 ends.'],
    'a line at the end': [`${page}Ask me first.\n`, '+ Ask me first.'],
    'Chinese headings': [
      `${page}\n##已确认的事实：\n1、金额以分为单位\n## 待办\n- [ ] 补测试\n`,
      '+fact 金额以分为单位',
      '+todo 补测试',
    ],
    'a heading of their own': [`${page}\n## Never\n- touch db/\n# Hurry\n`, '+ Never: touch db/', '+ Hurry'],
    'a line under the criteria': [under('Done criteria', '- It is fast.'), '+ Done criteria: It is fast.'],
    'a block of code': [`${page}\n\`\`\`\n# Facts\n\n  x\n\`\`\`\n`, '+ ```\n# Facts\n\n  x\n```'],
    'a tick': [page.replace('[ ] Rename', '[X] Rename'), 'xtodo Rename the column.'],
    'a rewording': [page.replace('\\*cents\\*', 'mills'), '-fact Prices are in *cents*.', '+fact Prices are in mills.'],
    'a deleted message': [page.replace('- Be brief.\n', ''), '- Be brief.'],
    'a tick on an assertion, which proves nothing': [page.replace('[ ] VAL-1', '[x] VAL-1')],
    'another layout': [page.replaceAll('\n- ', '\n+ ').replace('are in', 'are\n  in').replace('## Facts', '### 事实')],
  };
  for (const [name, [text, ...expected]] of Object.entries(cases))
    it(`reads ${name}`, () => assert.deepEqual(edits(text, page), expected));

  it('deletes nothing that the edited version never had', () => {
    const old = notesPage(missionWith());
    assert.deepEqual(edits(`${old}- New.\n`, old), ['+ New.']);
    assert.deepEqual(edits('New.', undefined), ['+ New.']);
  });

  it('finds no edit in a page that it wrote, and rebuilds the same notes from it', () => {
    const bits = ['a', '中', ' ', '\n', '- ', '# ', '[x]', '`', '```', '\\', '*', '_', '1. ', '<!--', 'Nothing.', '• '];
    const text = fc.array(fc.constantFrom(...bits), { maxLength: 8 }).map((parts) => `${parts.join('')}z`);
    const kind = fc.constantFrom('fact', 'todo', 'decision', 'failed_path');
    const property = fc.property(kind, text, (kind, text) => {
      const mission = missionWith(noted(kind, text));
      const page = notesPage(mission);
      assert.deepEqual(noteEdits(mission, page, page), []);
      const [goal, contract, features] = planFiles(mission).map(([, text]) => file(text));
      const [{ notes }, ...messages] = rebuiltFrom({ goal, contract, features, notes: file(page) }).events;
      assert.deepEqual([notes.map((each) => [each.kind, keyOf(each.text)]), messages], [[[kind, keyOf(text)]], []]);
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });
});

describe('notes that repeat each other', () => {
  const cases = [
    ['Prices are stored in cents.', 'the prices are stored in cents', true],
    ["The cart module doesn't round totals.", 'The cart module does not round the totals!', true],
    ['购物车金额以分为单位。', '购物车的金额以分为单位', true],
    ['The dev server of the shop listens on port 3000.', 'The dev server of the shop listens on port 3001.', false],
    ['The cart module does not round its totals to cents.', 'The cart module does round its totals to cents.', false],
    ['购物车结算金额不以分为单位', '购物车结算金额以分为单位', false],
    ['The totals are rounded to whole cents in b.js.', 'The totals are rounded to whole cents in a.js.', false],
    ['The cart calls the order service.', 'The order service calls the cart.', false],
    ['The cart service keeps its totals in whole cents.', 'The refund service keeps its totals in whole cents.', false],
  ];
  for (const [a, b, expected] of cases) it(`${a} / ${b}`, () => assert.equal(repeats(a, b), expected));

  it('are noted once, and can be corrected and ticked off', async () => {
    const mission = missionWith({ type: 'note_added', kind: 'fact', text: 'Refunds are manual.' });
    const page = ['- The shop runs on Node 18.', '- Tests need Redis.'];
    const workspace = { read: async () => ({ lines: page }) };
    const context = {
      mission,
      workspace,
      role: 'development',
      record: (event) => apply(mission, { ...event, seq: 9, at: '' }),
    };
    const say = (kind, text, more = {}) => note.run({ kind, text, ...more }, context);
    await say('fact', 'Prices are stored in cents.');
    assert.equal(await say('fact', 'prices are stored in cents'), 'Already noted.');
    assert.match(await say('fact', 'Prices are stored in whole cents.'), /in place of/);
    await say('fact', 'The port is 80.');
    await say('fact', 'The port is 81.', { replaces: 'port is 80' });
    await assert.rejects(say('fact', 'Refunds run at night.', { replaces: 'Refunds' }), /The owner wrote/);
    await say('fact', 'The cache is never cleared.');
    assert.equal(await say('fact', 'cache is never', { drop: true }), 'Dropped: The cache is never cleared.');
    await assert.rejects(say('fact', 'cache is never', { drop: true }), /No single fact/);
    await assert.rejects(say('fact', 'Refunds are manual.', { drop: true }), /The owner wrote/);
    await say('todo', 'Rename the price column.');
    await assert.rejects(say('todo', 'Paint it.', { done: true }), /The present ones: Rename/);
    await say('todo', 'Renamed the price column', { done: true });
    context.record({ type: 'note_struck', kind: 'fact', text: 'Refunds are manual.', isDone: false });
    assert.match(await say('fact', 'Refunds are manual.'), /the owner has deleted/);
    assert.deepEqual(
      mission.notes.entries.map(({ text }) => text),
      ['Prices are stored in whole cents.', 'The port is 81.'],
    );

    // Facts from earlier missions are withdrawn by a later line in the project's file.
    await say('fact', 'The shop runs on Node 22.', { replaces: 'runs on Node 18' });
    await say('fact', 'need Redis', { drop: true });
    const added = mission.notes.entries.slice(2).map(({ text }) => `- ${text}`);
    assert.match(briefFacts([...page, ...added].join('\n')), /since\.\n- The shop runs on Node 22\.$/);
  });
});

describe('what a new conversation is told', () => {
  it('names what the notes lack', () => {
    const work = [
      { type: 'slice_started', id: 'S1', feature: 'work', snapshot: '' },
      noted('decision', 'Use a map.'),
      { type: 'files_changed', paths: ['a.js'] },
      { type: 'handoff_refused', slice: 'S1', summary: '', failures: [] },
    ];
    assert.match(gapsInNotes(missionWith(...work)).join('\n'), /a\.js.*\n.*no failed path.*\nNo fact.*\n.*Use a map/);
    const notes = [noted('failed_path', 'A list.'), noted('fact', 'It is big.')];
    assert.deepEqual(gapsInNotes(missionWith(...work.toSpliced(1, 1), ...notes)), []);
  });

  it("has only the last of the project's facts", () => {
    const brief = briefFacts(Array.from({ length: 1000 }, (_, index) => `- Fact ${index}`).join('\n'));
    assert.ok(brief.length < 2700);
    assert.match(brief, /The file has \d+ more[^]*Fact 999$/);
  });
});

describe('a rebuilt mission', () => {
  it('has no fix or fixup, since the findings that they were for are lost', () => {
    const added = (id) => ({ ...plan.features[0], id, fulfills: [] });
    const mission = missionWith(
      { type: 'fix_planned', feature: added('fix-1'), failures: [] },
      { type: 'findings_sent', feature: added('fixup-1'), ids: [] },
    );
    const [goal, contract, features] = planFiles(mission).map(([, text]) => file(text));
    assert.match(features.bytes.toString(), /fixup-1/);
    assert.deepEqual(
      rebuiltFrom({ goal, contract, features }).plan.features.map(({ id }) => id),
      ['work'],
    );
  });
});
