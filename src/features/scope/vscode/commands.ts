import * as vscode from 'vscode';
import * as z from 'zod';
import { WHEN } from '../../../core/command-declaration';
import { amendFence, exactGlob, literalGlob } from '../../../core/scope';
import { outOfScopeChangesOf } from '../../../hosts/client/diffs';
import type { MissionView } from '../../../hosts/client/mission-view';
import { onMission } from '../../../hosts/vscode/ui/actions';
import { diskDiff } from '../../../hosts/vscode/documents/disk-diff';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { requireShownMission } from '../../../hosts/vscode/commands/slice-choice';
import { closeDiffs, showDiff } from '../../../hosts/vscode/documents/diff-tabs';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { perform, showMessage } from '../../../hosts/vscode/ui/messages';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { refuseUnsaved } from '../../../hosts/vscode/documents/unsaved';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { fenceIn, openOutOfScopePaths } from '../model/fence/policy';
import { breachesOf } from './breaches';

const DIFF_TITLE = vscode.l10n.t('Changes Outside the Scope');

const BreachArgument = z
  .object({ mission: z.string(), paths: z.array(z.string()), evidence: z.string() })
  .partial()
  .catch({});

export const SCOPE_EDITOR_COMMANDS: EditorCommands = {
  addToAllowed: { title: "Add to the Mission's Allowed Paths", when: WHEN.hasWorkLeft, run: addToAllowed },
  addToForbidden: { title: "Add to the Mission's Forbidden Paths", when: WHEN.hasWorkLeft, run: addToForbidden },
  showStrays: { title: 'Show Changes Outside the Scope', when: WHEN.hasMission, run: showOutOfScope },
  settleBreach: { title: 'Quick Fix…', icon: 'lightbulb', when: WHEN.never, run: pickQuickFix },
  allowPaths: { run: allowPaths },
  revertStrays: { run: revertOutOfScope },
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
  const { mission, paths = [] } = BreachArgument.parse(argument);
  const view = await requireShownMission(longhaul, mission);
  // The runner takes the path of an out-of-scope change literally, and any other as a glob.
  const globs = paths.map((path) => (view.mission.fence.outOfScope.has(path) ? path : exactGlob(path)));
  await longhaul.control.send(view, { type: 'allow', paths: globs });
  await closeDiffsIfResolved(view);
}

async function showOutOfScope(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, paths } = BreachArgument.parse(argument);
  const view = await requireShownMission(longhaul, mission);
  const changes = outOfScopeChangesOf(view).filter(({ path }) => paths?.includes(path) ?? true);
  const files = await diskDiff(view, changes);
  if (files.length === 0) return showMessage('info', vscode.l10n.t('Nothing is changed outside the scope.'));
  await showDiff(DIFF_TITLE, files);
}

async function revertOutOfScope(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, paths = [] } = BreachArgument.parse(argument);
  const view = await requireShownMission(longhaul, mission);
  refuseUnsaved(view.workRoot, paths);
  showMessage('info', (await longhaul.control.send(view, { type: 'revert', paths })).text);
  await closeDiffsIfResolved(view);
}

async function acceptUndone(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { mission, evidence = '' } = BreachArgument.parse(argument);
  const view = await requireShownMission(longhaul, mission);
  refuseUnsaved(view.workRoot, view.mission.fence.reverted.get(evidence)?.paths ?? []);
  showMessage('info', (await longhaul.control.send(view, { type: 'accept', evidence })).text);
}

/** Offers the quick fixes for a row under Fence in the Progress view. The argument is the row's id. */
async function pickQuickFix({ follower }: Longhaul, row: unknown): Promise<void> {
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

async function closeDiffsIfResolved({ mission }: MissionView): Promise<void> {
  if (openOutOfScopePaths(mission).length === 0) await closeDiffs((title) => title === DIFF_TITLE);
}

/** Returns globs for the files chosen in the Explorer or, when run from the palette, for the open file. */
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
