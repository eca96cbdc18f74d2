import assert from 'node:assert/strict';
import { journal } from '../../../../test/support/played-journal';
import { kindOf, QUESTIONS } from '../../../app/questions';
import { commandOf, intentOf } from '../intent';
import { optionsOf } from '../question-options';

const questions = Object.entries(QUESTIONS).map(([kind, { example }]) => ({ seq: 2, kind, ...example }));

describe('answers from an ACP client', () => {
  const { mission } = journal();

  for (const question of questions) {
    it(`to "${question.kind}" grant no more than --yes, if the client takes the first option that allows`, () => {
      const options = optionsOf(mission, question);
      const { sends } = options.find(({ kind }) => kind.startsWith('allow'));
      const { allowsYes, beyondYes } = kindOf(question);
      assert.deepEqual(sends, allowsYes && { type: 'approve', ...(beyondYes && { unattended: true }) });
      assert.ok(options.some(({ sends }) => sends?.type === 'approve' && !sends.unattended));
      assert.equal(new Set(options.map(({ optionId }) => optionId)).size, options.length);
    });
  }

  for (const [kind, typed, isSeen, type] of [
    ['plan', 'Yes.', true, 'approve'],
    ['plan', 'Yes, but split it', true, 'reject'],
    ['plan', 'Split it', false, 'say'],
    ['plan', 'yes', false, undefined],
    ['plan', 'continue', true, undefined],
    ['plan', '/say Split it', true, 'say'],
    ['clarification', 'yes', true, 'reject'],
    ['strays', 'What are these?', true, 'say'],
    ['review', '/health should answer 200', true, 'reject'],
  ]) {
    it(`read "${typed}" as ${type ?? 'no command'}, with "${kind}" open and ${isSeen ? 'seen' : 'unseen'}`, () => {
      const question = questions.find((each) => each.kind === kind);
      const command = commandOf(intentOf(typed), { ...mission, question }, isSeen ? { question } : undefined);
      assert.equal(command?.type, type);
      assert.equal(command?.undo, undefined);
    });
  }
});
