import { inEditorWords } from '../../../app/editor-wording';
import { COMMAND } from '../../../core/editor-command-ids';
import { digestOf } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';
import { displayLine } from '../../../reports/dashboard/display-text';
import type { Choice, StatusView } from '../../../reports/dashboard/state';
import type { AnswerableItem } from '../mission/question-actions';
import { isWorking, type StatusSummary } from '../mission/status-summary';
import type { Action } from '../ui/actions';

export function statusViewOf(summary: StatusSummary, actions: Action[], items: AnswerableItem[]): StatusView {
  const { label, icon, alert, reason } = summary;
  return {
    label,
    icon,
    isWorking: isWorking(summary),
    urgency: alert,
    // The reason is not shortened, so that the owner can read all of what they approve.
    reason: reason && printable(inEditorWords(reason)),
    choices: actions.map(choiceOf),
    items: items.map(({ number, text, reason, diff, actions }) => ({
      number,
      text: printable(text),
      reason: reason && printable(reason),
      diff: diff && printable(diff),
      choices: actions.map(choiceOf),
    })),
  };
}

function choiceOf(action: Action): Choice {
  return { key: keyOf(action), title: displayLine(action.title), icon: action.icon, takesText: takesText(action) };
}

/** Identifies an action. Its arguments include the question's number, so a stale button matches no later action. */
export function keyOf({ command, args }: Action): string {
  return `${command} ${digestOf(JSON.stringify(args))}`;
}

/** Adds the owner's text to an action that takes text. If there is none, the action's command prompts for it. */
export function withTypedText<Taker extends Omit<Action, 'title'>>(action: Taker, text: string | undefined): Taker {
  if (!text?.trim() || !takesText(action)) return action;
  return { ...action, args: [action.command === COMMAND.sendMessage ? text : { ...(action.args[0] as object), text }] };
}

function takesText({ command, takesText = false }: Omit<Action, 'title'>): boolean {
  return takesText || command === COMMAND.sendMessage;
}
