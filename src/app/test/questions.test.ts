import assert from 'node:assert/strict';
import { journal } from '../../../test/support/played-journal';
import { Event } from '../../core/events';
import { choicesOf, describeQuestion, isLeftToYes, kindOf, QUESTIONS } from '../questions';

const questions = Object.entries(QUESTIONS).map(([kind, { example }]) => ({ seq: 2, kind, ...example }));

describe('every kind of question', () => {
  const { mission } = journal();

  for (const question of questions) {
    const declared = kindOf(question);
    const choices = choicesOf(mission, question);
    const types = (some) => some.flatMap(({ sends }) => sends?.type ?? []);

    describe(question.kind, () => {
      it('has a text, and says which commands answer it', () => {
        assert.match(describeQuestion(question), /\w/);
        assert.doesNotMatch(describeQuestion(question), /undefined|\[object|\{\d\}/);
        assert.match(declared.howToAnswer(mission), /`longhaul \w+/);
      });

      it('has a way to say yes and a way to say no', () => {
        assert.ok(types(choices).includes('approve'));
        assert.ok(types(choices).some((type) => type !== 'approve'));
      });

      it('has buttons that can be told apart, and that each do something', () => {
        assert.equal(new Set(choices.map(({ label }) => label)).size, choices.length);
        for (const { label, sends, input, editor } of choices)
          assert.ok(editor || sends?.type === 'approve' || (sends?.type === 'reject' && input), label);
      });

      it('has a key of its own for each entry of the terminal menu', () => {
        const entries = choices.filter(({ terminalLabel }) => terminalLabel);
        const keys = [...entries.map(({ terminalLabel }) => terminalLabel[0]), 'l'];
        assert.equal(
          new Set(keys).size,
          keys.length,
          'Two entries share a first letter, or one has the "l" of "later".',
        );
        assert.match(keys.join(''), /^[a-z]+$/);
        assert.equal(types(entries).length, entries.length, 'An entry sends no command.');
      });

      it('either stops the mission or can be found while it goes on', () => {
        assert.ok(declared.waitEvents ?? declared.findOpen);
      });

      if (declared.approve ?? declared.reject) {
        it('records valid events that end the wait', () => {
          const answers = [
            declared.approve?.(question, { unattended: false }),
            declared.reject?.(question, { text: 'No.' }),
          ];
          for (const { event, reply } of answers.filter(Boolean)) {
            Event.parse({ ...event, seq: 3, at: mission.startedAt });
            assert.ok(declared.waitEvents?.end.includes(event.type) ?? true, event.type);
            assert.match(reply, /\w/);
          }
        });
      }
    });
  }
});

describe('--yes', () => {
  it('never widens the scope, amends the plan, accepts a guard failure or decides between findings', () => {
    const { mission } = journal({ yes: true });
    const approved = questions.filter((question) => isLeftToYes(mission, question)).map(({ kind }) => kind);
    assert.deepEqual(approved.sort(), ['clarification', 'command', 'plan', 'review']);
  });

  it('approves nothing unless it is given', () => {
    const { mission } = journal();
    assert.ok(questions.every((question) => !isLeftToYes(mission, question)));
  });
});
