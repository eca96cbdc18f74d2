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

/** The drafts of the dashboard's two boxes, which the commands share. Advice is a message, so it has that draft. */
export function draftNames(mission: Mission): Record<DraftBox, string> {
  const message = `message ${mission.id}`;
  const question = mission.halt?.status === 'blocked' ? undefined : questionOf(mission);
  return { answer: question ? answerDraft(mission, question.seq) : message, message };
}

export function answerDraft({ id }: Mission, question: number | ''): string {
  return `answer ${id} ${question}`;
}

/**
 * Tells the owner when a mission goes on without words that they had typed: an answer to a question that was settled
 * another way, or advice for a mission that was resumed. The words stay in the mission's message box.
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

/** For words that are in the mission's message box. */
export function offerToSend(view: MissionView, text: string): void {
  if (!text.trim()) return;
  const send = { title: vscode.l10n.t('Send My Words as a Message'), command: COMMAND.sendMessage, args: [text] };
  showMessage(
    'info',
    vscode.l10n.t("What you typed was not sent, and is kept in the dashboard's message box: {0}", oneLine(text, 200)),
    view.mission.proof ? [] : forMission(view, [send]),
  );
}
