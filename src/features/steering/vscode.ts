import { basename } from 'node:path';
import * as vscode from 'vscode';
import { WHEN } from '../../core/command-declaration';
import { withText } from '../../hosts/vscode/commands/ask-text';
import type { EditorCommands } from '../../hosts/vscode/commands/editor-command';
import { resumeWithProgress } from '../../hosts/vscode/commands/resume-mission';
import type { Longhaul } from '../../hosts/vscode/longhaul';
import { forMission, RESUME } from '../../hosts/vscode/ui/actions';
import { showMessage } from '../../hosts/vscode/ui/messages';
import { draftNames } from '../../hosts/vscode/ui/mission-drafts';
import { plain } from '../../hosts/vscode/ui/plain-text';
import { UserError } from '../../lib/user-error';

export const STEERING_EDITOR_COMMANDS: EditorCommands = {
  sendMessage: {
    title: 'Send Message to the Agents',
    icon: 'comment',
    when: WHEN.hasWorkLeft,
    run: (longhaul, given) => sendMessage(longhaul, given),
  },
  sendImage: { title: 'Send Image to the Agents', when: WHEN.hasWorkLeft, run: sendImage },
};

async function sendImage(longhaul: Longhaul): Promise<void> {
  const picked = await vscode.window.showOpenDialog({
    title: vscode.l10n.t('Choose Images for the Agents'),
    canSelectMany: true,
    filters: { 'PNG, JPEG, GIF, WebP': ['png', 'jpg', 'jpeg', 'gif', 'webp'] },
  });
  if (picked)
    await sendMessage(
      longhaul,
      undefined,
      picked.map(({ fsPath }) => fsPath),
    );
}

/** A message to a blocked mission counts as advice, and resumes it. */
async function sendMessage(longhaul: Longhaul, given: unknown, image?: string[]): Promise<void> {
  const { follower, control, drafts } = longhaul;
  const view = await follower.current();
  if (view.mission.proof) throw new UserError(vscode.l10n.t('The mission is done, so no agent would read a message.'));
  const isBlocked = (): boolean => view.mission.halt?.status === 'blocked';
  const names = draftNames(view.mission);
  const request = {
    draft: names.message,
    title: image
      ? vscode.l10n.t('Message to the Agents, with {0}', plain(image.map((path) => basename(path)).join(', '), 60))
      : vscode.l10n.t('Message to the Agents'),
    prompt: isBlocked()
      ? vscode.l10n.t('The mission resumes with your advice, and it stays in the notes.')
      : vscode.l10n.t('They get it before their next step, and it stays in the notes.'),
    placeHolder: vscode.l10n.t('For example: keep the old export names'),
  };
  await withText(drafts, request, typeof given === 'string' ? given : undefined, async (text) => {
    await control.send(view, { type: 'say', text, image });
    // The message is sent even if the mission cannot be resumed, and it may have been typed in either box.
    for (const name of Object.values(names)) drafts.remove(name, text);
    if (isBlocked()) await resumeWithProgress(longhaul, view, {});
    else if (view.runnerPid === null)
      showMessage(
        'info',
        vscode.l10n.t('The agents get your message when the mission is resumed.'),
        forMission(view, [RESUME]),
      );
  });
}
