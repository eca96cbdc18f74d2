import * as vscode from 'vscode';
import { Refusal } from '../../domain/refusal';
import { forMission, RESUME } from '../actions';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { withText } from './ask-text';

export async function pauseMission({ follower, control }: Longhaul): Promise<void> {
  await control.send(await follower.current(), { type: 'pause' });
}

/** Nothing is asked first: the changes stay, and the mission can be resumed. */
export async function stopMission({ follower, control }: Longhaul): Promise<void> {
  await control.send(await follower.current(), { type: 'stop' });
}

export async function sendMessage({ follower, control, drafts }: Longhaul, given: unknown): Promise<void> {
  const view = await follower.current();
  if (view.mission.proof) throw new Refusal(vscode.l10n.t('The mission is done, so no agent would read a message.'));
  const request = {
    draft: 'message',
    title: vscode.l10n.t('Message to the Agents'),
    prompt: vscode.l10n.t('They get it before their next step, and it stays in the notes.'),
    placeHolder: vscode.l10n.t('For example: keep the old export names'),
  };
  await withText(drafts, request, typeof given === 'string' ? given : undefined, async (text) => {
    await control.send(view, { type: 'say', text });
    if (view.runnerPid === null)
      showMessage(
        'info',
        vscode.l10n.t('The agents get your message when the mission is resumed.'),
        forMission(view, [RESUME]),
      );
  });
}
