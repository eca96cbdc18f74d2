import * as vscode from 'vscode';
import { choicesOf, describeQuestion, questionOf, warningsOf } from '../../../app/questions';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import type { Choice } from '../../../core/question-kind';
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

function actionOf({ label, icon, sends, editor }: Choice, asked: Asked): Action {
  const { type, ...flags } = sends ?? {};
  const button = { title: plain(label), icon, ...(type === 'reject' && { takesText: true }) };
  if (editor) return { ...button, command: editor.command, args: editor.args ?? [] };
  return { ...button, command: type === 'approve' ? COMMAND.approve : COMMAND.reject, args: [{ ...asked, ...flags }] };
}
