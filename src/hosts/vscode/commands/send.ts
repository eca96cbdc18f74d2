import * as vscode from 'vscode';
import type { OwnerCommand } from '../../../app/commands';
import type { AwaitedResult } from '../../../core/command-declaration';
import type { MissionView } from '../../client/mission-view';
import { forMission, RESUME } from '../ui/actions';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../ui/messages';

/** Sends a command and shows its outcome, with a Resume button if the mission has work left and no runner. */
export async function sendAndShow({ control }: Longhaul, view: MissionView, command: OwnerCommand): Promise<void> {
  const { text } = await control.send(view, command);
  showMessage('info', text, view.runnerPid === null && !view.mission.proof ? forMission(view, [RESUME]) : []);
}

/** Sends a command that the runner acts on later. Says what will happen, and notifies the owner of the `awaited` result. */
export async function request(
  { control, results }: Longhaul,
  view: MissionView,
  command: OwnerCommand,
  awaited?: AwaitedResult,
): Promise<void> {
  const { text } = await results.after(awaited, () => control.send(view, command));
  if (view.mission.halt || view.runnerPid === null) {
    const canResume = !view.mission.question || view.mission.halt;
    showMessage(
      'info',
      vscode.l10n.t('{0} For that the mission has to go on.', text),
      canResume ? forMission(view, [RESUME]) : [],
    );
  } else if (!awaited || results.isPending(awaited)) showMessage('info', text);
}
