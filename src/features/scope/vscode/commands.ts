import * as vscode from 'vscode';
import * as z from 'zod';
import { WHEN } from '../../../core/command-declaration';
import { amendFence, exactGlob, literalGlob } from '../../../core/scope';
import { outOfScopeChangesOf } from '../../../hosts/client/diffs';
import type { MissionView } from '../../../hosts/client/mission-view';
import { onMission } from '../../../hosts/vscode/actions';
import { diskDiff } from '../../../hosts/vscode/commands/disk-diff';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { missionMeant } from '../../../hosts/vscode/commands/slice-choice';
import { closeDiffs, showDiff } from '../../../hosts/vscode/diff-tabs';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { perform, showMessage } from '../../../hosts/vscode/messages';
import { pathIn } from '../../../hosts/vscode/paths';
import { plain } from '../../../hosts/vscode/plain-text';
import { refuseUnsaved } from '../../../hosts/vscode/unsaved';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { fenceIn, openOutOfScopePaths } from '../model/fence/policy';
import { breachesOf } from './breaches';

const STRAYS = vscode.l10n.t('Changes Outside the Scope');

const Breached = z
  .object({ mission: z.string(), paths: z.array(z.string()), evidence: z.string() })
  .partial()
  .catch({});

export const SCOPE_EDITOR_COMMANDS: EditorCommands = {
  addToAllowed: { title: "Add to the Mission's Allowed Paths", when: WHEN.hasWorkLeft, run: addToAllowed },
  addToForbidden: { title: "Add to the Mission's Forbidden Paths", when: WHEN.hasWorkLeft, run: addToForbidden },
  showStrays: { title: 'Show Changes Outside the Scope', when: WHEN.hasMission, run: showStrays },
  settleBreach: { title: 'Quick Fix…', icon: 'lightbulb', when: WHEN.never, run: settleBreach },
  allowPaths: { run: allowPaths },
  revertStrays: { run: revertStrays },
  acceptUndone: { run: acceptUndone },
};

async function addToAllowed({ follower, control }: Longhaul, uri: unknown, selection: unknown): Promise<void> {
  const view = await follower.current();
  const scope = { allow: globsOf(view, uri, selection), forbid: [] };
  const fence = fenceIn(view.mission);
  if (fence.allow.length === 0 && amendFence(fence, scope).scope.allow.length > 0) {
    const agreed = await vscode.window.showWarningMessage(
      vscode.l10n.t('Allow only {0}?', plain(someOf(scope.allow, 5, ', ', vscode.l10n.t))),
      {
        modal: true,
        detail: vscode.l10n.t(
          'Agents may now change all that is not forbidden. With an allowed list, they may change nothing else.',
        ),
      },
      vscode.l10n.t('Allow Only This'),
    );
    if (!agreed) return;
  }
  showMessage('info', (await control.send(view, { type: 'change_scope', scope })).text);
}

async function addToForbidden({ follower, control }: Longhaul, uri: unknown, selection: unknown): Promise<void> {
  const view = await follower.current();
  await control.send(view, { type: 'change_scope', scope: { allow: [], forbid: globsOf(view, uri, selection) } });
}

async function allowPaths(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, paths = [] } = Breached.parse(argument);
  const view = await missionMeant(longhaul, mission);
  // The runner takes a stray's path literally, and any other as a glob.
  const globs = paths.map((path) => (view.mission.fence.outOfScope.has(path) ? path : exactGlob(path)));
  await longhaul.control.send(view, { type: 'allow', paths: globs });
  await closeIfSettled(view);
}

async function showStrays(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, paths } = Breached.parse(argument);
  const view = await missionMeant(longhaul, mission);
  const strays = outOfScopeChangesOf(view).filter(({ path }) => paths?.includes(path) ?? true);
  const files = await diskDiff(view, strays);
  if (files.length === 0) return showMessage('info', vscode.l10n.t('Nothing is changed outside the scope.'));
  await showDiff(STRAYS, files);
}

async function revertStrays(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, paths = [] } = Breached.parse(argument);
  const view = await missionMeant(longhaul, mission);
  refuseUnsaved(view.workRoot, paths);
  showMessage('info', (await longhaul.control.send(view, { type: 'revert', paths })).text);
  await closeIfSettled(view);
}

async function acceptUndone(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, evidence = '' } = Breached.parse(argument);
  const view = await missionMeant(longhaul, mission);
  refuseUnsaved(view.workRoot, view.mission.fence.reverted.get(evidence)?.paths ?? []);
  showMessage('info', (await longhaul.control.send(view, { type: 'accept', evidence })).text);
}

/** The quick fixes of a row under Fence, whose id is the argument. */
async function settleBreach({ follower }: Longhaul, row: unknown): Promise<void> {
  const view = await follower.current();
  const breach = breachesOf(view.mission).find(({ kind, path }) => row === `${kind} ${path}`);
  if (!breach) return;
  const items = breach.actions.map((action) => ({ label: action.title, action }));
  const picked = await vscode.window.showQuickPick(items, {
    title: plain(breach.path),
    placeHolder: plain(breach.message),
  });
  if (picked) await perform(onMission(view, picked.action));
}

async function closeIfSettled({ mission }: MissionView): Promise<void> {
  if (openOutOfScopePaths(mission).length === 0) await closeDiffs((title) => title === STRAYS);
}

/** The Explorer passes what was clicked and all that is selected. From the palette, it is the open file. */
function globsOf({ workRoot, repository }: MissionView, clicked: unknown, selection: unknown): string[] {
  const chosen: unknown[] =
    Array.isArray(selection) && selection.length > 0
      ? selection
      : [clicked ?? vscode.window.activeTextEditor?.document.uri];
  const uris = chosen.filter((each) => each instanceof vscode.Uri);
  if (uris.length === 0) throw new UserError(vscode.l10n.t('Open a file first, or choose one in the Explorer.'));
  return uris.map((uri) => {
    const path = pathIn(workRoot, uri) ?? pathIn(repository.root, uri);
    if (!path)
      throw new UserError(
        vscode.l10n.t('Choose a file or a folder inside {0}, which the mission is for.', repository.root),
      );
    return literalGlob(path);
  });
}
