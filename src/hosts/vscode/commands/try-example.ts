import * as vscode from 'vscode';
import { ActionableError } from '../ui/actionable-error';
import type { MissingProgram } from '../example/copies';
import type { Longhaul } from '../longhaul';
import { openFolders } from '../mission/repositories';

let opening: Promise<void> | undefined;

/** Opens a new copy of the example. A second click while the copy is being made has no effect. */
export function tryExample(longhaul: Longhaul): Promise<void> {
  return (opening ??= openNewCopy(longhaul).finally(() => (opening = undefined)));
}

/** The window that opens the copy starts the mission, once the owner has trusted the folder. */
async function openNewCopy({ control, follower }: Longhaul): Promise<void> {
  const { examples } = control;
  const root = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: vscode.l10n.t('Making a scratch copy of the example…') },
    async () => {
      refuseMissing(await examples.missingPrograms());
      return examples.make();
    },
  );
  const { view } = follower;
  const isInExample = view !== undefined && examples.isScripted(view);
  if (isInExample && view.runnerPid && !view.mission.proof) await control.send(view, { type: 'stop' });
  const keepsWindow = !isInExample && openFolders().length > 0;
  const how = { forceNewWindow: keepsWindow, forceReuseWindow: !keepsWindow, noRecentEntry: true };
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(root), how);
}

function refuseMissing(missing: MissingProgram[]): void {
  if (missing.length === 0) return;
  const reasons = missing.map(({ name, found }) => {
    if (name === 'git') return vscode.l10n.t('Git is not on the PATH, and every mission needs it.');
    if (name === 'npm') return vscode.l10n.t("npm is not on the PATH, and the example's tests run with it.");
    return found
      ? vscode.l10n.t("The example's shop needs Node.js 20 or later, and the one on the PATH is {0}.", found)
      : vscode.l10n.t("Node.js is not on the PATH, and the example's shop needs version 20 or later.");
  });
  const actions = missing.map(({ name }) => ({
    title: name === 'git' ? vscode.l10n.t('Get Git') : vscode.l10n.t('Get Node.js'),
    command: 'vscode.open',
    args: [vscode.Uri.parse(name === 'git' ? 'https://git-scm.com/downloads' : 'https://nodejs.org/en/download')],
  }));
  throw new ActionableError(
    vscode.l10n.t('The example cannot start. {0} Install what is missing, then restart VS Code.', reasons.join(' ')),
    [...new Map(actions.map((way) => [way.title, way])).values()],
  );
}
