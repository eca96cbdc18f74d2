import * as vscode from 'vscode';
import { openQuestions, questionOf } from '../../../app/questions';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import { oneLine } from '../../../lib/text';
import type { DraftBox } from '../../../reports/dashboard/state';
import type { MissionView } from '../../client/mission-view';
import { forMission } from './actions';
import type { Drafts } from './drafts';
import type { MissionFollower } from '../mission/follower';
import { showMessage } from './messages';

/** Names the drafts of the dashboard's two text boxes, which commands share. Advice uses the message draft. */
export function draftNames(mission: Mission): Record<DraftBox, string> {
  const message = `message ${mission.id}`;
  const question = mission.halt?.status === 'blocked' ? undefined : questionOf(mission);
  return { answer: question ? answerDraft(mission, question.seq) : message, message };
}

export function answerDraft({ id }: Mission, question: number | ''): string {
  return `answer ${id} ${question}`;
}

/**
 * Notifies the owner when text that they typed becomes obsolete: an answer to a question that was resolved another way,
 * or advice for a mission that was resumed. The text is kept in the mission's message box.
 */
export function keepUnsentText(follower: MissionFollower, drafts: Drafts): vscode.Disposable {
  let blocked: string | undefined;
  const check = (): void => {
    const { view } = follower;
    if (!view) return;
    const { mission } = view;
    const { message } = draftNames(mission);
    const idle = drafts.idle();
    const isBlocked = mission.halt?.status === 'blocked';
    if (blocked === mission.id && !isBlocked && idle.includes(message)) offerToSend(view, drafts.get(message));
    blocked = isBlocked ? mission.id : undefined;
    const open = openQuestions(mission).map(({ seq }) => answerDraft(mission, seq));
    for (const name of idle.filter((each) => each.startsWith(answerDraft(mission, '')) && !open.includes(each))) {
      const text = drafts.get(name);
      drafts.clear(name);
      drafts.append(message, text);
      offerToSend(view, text);
    }
  };
  return vscode.Disposable.from(follower.onDidChange(check), drafts.onDidRelease(check));
}

/** Tells the owner that `text` was kept in the message box, and offers to send it as a message. */
export function offerToSend(view: MissionView, text: string): void {
  if (!text.trim()) return;
  const send = { title: vscode.l10n.t('Send My Text as a Message'), command: COMMAND.sendMessage, args: [text] };
  showMessage(
    'info',
    vscode.l10n.t("What you typed was not sent, and is kept in the dashboard's message box: {0}", oneLine(text, 200)),
    view.mission.proof ? [] : forMission(view, [send]),
  );
}
