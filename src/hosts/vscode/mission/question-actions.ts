import * as vscode from 'vscode';
import { choicesOf, describeQuestion, questionItems, questionOf, warningsOf } from '../../../app/questions';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { Choice, QuestionItem } from '../../../core/question-kind';
import type { Action, Asked } from '../ui/actions';
import { plain } from '../ui/plain-text';

/** Returns the open question and its warnings as text, even if the mission is paused or is not waiting for it. */
export function questionText(mission: Mission): string {
  const question = questionOf(mission);
  if (!question) return '';
  return [describeQuestion(question, vscode.l10n.t), ...warningsOf(mission, question, vscode.l10n.t)].join(' ');
}

/** Returns the actions that answer the open question, the most useful first. */
export function answersTo(mission: Mission): Action[] {
  const question = questionOf(mission);
  if (!question) return [];
  const asked = { mission: mission.id, question: question.seq };
  return choicesOf(mission, question, vscode.l10n.t).map((choice) => actionOf(choice, asked));
}

export type AnswerableItem = QuestionItem & { actions: Action[] };

/** Returns the open question's items. If there are several, each has the actions that answer it alone. */
export function answerableItems(mission: Mission): AnswerableItem[] {
  const question = questionOf(mission);
  if (!question) return [];
  const items = questionItems(question);
  return items.map((item) => {
    const args = [{ mission: mission.id, question: question.seq, item: [item.number] }];
    const actions = [
      { title: vscode.l10n.t('Accept This'), icon: 'check', command: COMMAND.approve, args },
      { title: vscode.l10n.t('Send This Back…'), icon: 'reply', command: COMMAND.reject, args },
    ];
    return { ...item, actions: items.length > 1 ? actions : [] };
  });
}

function actionOf({ label, icon, sends, editor, asksMaxCost }: Choice, asked: Asked): Action {
  const { type, ...flags } = sends ?? {};
  const button = { title: plain(label), icon, ...(type === 'reject' && { takesText: true }) };
  if (editor) return { ...button, command: editor.command, args: editor.args ?? [] };
  return {
    ...button,
    command: type === 'approve' ? COMMAND.approve : COMMAND.reject,
    args: [{ ...asked, ...flags, ...(asksMaxCost && { asksMaxCost }) }],
  };
}
