import * as vscode from 'vscode';
import { WHEN } from '../../../core/command-declaration';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Outcome, Preview } from '../../../core/owner-command';
import { hasEnded } from '../../../core/status';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { OfSlice, pickSlice, requireShownMission } from '../../../hosts/vscode/commands/slice-choice';
import { closeDiffs, type FileDiff, showDiff } from '../../../hosts/vscode/documents/diff-tabs';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { snapshotUri } from '../../../hosts/vscode/documents/snapshot-files';
import { refuseUnsaved } from '../../../hosts/vscode/documents/unsaved';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { type Action, COMMIT, CREATE_PULL_REQUEST, forMission, REDO, SWITCH } from '../../../hosts/vscode/ui/actions';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { backupsOf } from '../../scope/model/edits/backups';
import { describeBackup } from '../../scope/view';
import type { RewriteCommand } from './previews';

export const DELIVERY_EDITOR_COMMANDS: EditorCommands = {
  undoSlice: { title: 'Undo Slice', icon: 'discard', when: WHEN.hasSlices, run: undoSlice },
  rewindToHere: { title: 'Rewind to Here', icon: 'debug-reverse-continue', when: WHEN.hasSlices, run: rewindToHere },
  redo: { title: 'Redo', icon: 'redo', when: 'longhaul.canRedo', run: redo },
  restoreBackup: { title: 'Restore a File from a Backup', icon: 'history', when: WHEN.hasMission, run: restoreBackup },
  applyToFolder: { title: 'Apply to My Folder', when: 'longhaul.inWorktree', run: applyToFolder },
  confirmPreview: {
    title: 'Make the Previewed Change',
    icon: 'check',
    when: 'longhaul.previewing',
    run: confirmPreview,
  },
  cancelPreview: { title: 'Cancel the Preview', icon: 'close', when: 'longhaul.previewing', run: cancelPreview },
  commitSlices: { title: 'Commit Slices to a Branch', when: WHEN.hasSlices, run: commitSlices },
};

function undoSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  return undo(longhaul, argument, false);
}

function rewindToHere(longhaul: Longhaul, argument: unknown): Promise<void> {
  return undo(longhaul, argument, true);
}

export async function redo(longhaul: Longhaul): Promise<void> {
  await offer(longhaul, await longhaul.follower.current(), { type: 'redo' });
}

async function applyToFolder(longhaul: Longhaul): Promise<void> {
  await offer(longhaul, await longhaul.follower.current(), { type: 'apply' });
}

/** A key binding may give a backup's id, or a path, as the argument. */
export async function restoreBackup(longhaul: Longhaul, given: unknown): Promise<void> {
  const view = await longhaul.follower.current();
  const items = backupsOf(view.mission)
    .reverse()
    .map((each) => ({ label: plain(each.path), description: each.id, detail: describeBackup(each, vscode.l10n.t) }));
  if (items.length === 0) throw new UserError(vscode.l10n.t('The mission has replaced none of your files.'));
  const options = { title: vscode.l10n.t('Restore a File from a Backup'), matchOnDescription: true };
  const backup = typeof given === 'string' ? given : (await vscode.window.showQuickPick(items, options))?.description;
  if (backup !== undefined) await offer(longhaul, view, { type: 'restore', backup });
}

/** Carries out the previewed command. If its effect has changed since the preview, shows a new preview instead. */
async function confirmPreview(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { previews, control } = longhaul;
  const shown = previews.waiting;
  const { id = shown?.id, force, remove } = (argument ?? {}) as { id?: number; force?: boolean; remove?: boolean };
  if (!shown || id !== shown.id)
    throw new UserError(vscode.l10n.t('That preview is not open any more. Ask for it again.'));
  const view = await requireShownMission(longhaul, shown.mission);
  const now = await control.send(view, { ...shown.command, preview: true });
  if (now.preview?.id !== shown.outcome.preview?.id)
    return offer(longhaul, view, shown.command, vscode.l10n.t('Files have changed since the preview.'));
  const { changes = [], conflicts = [], lost = [] } = now.preview ?? {};
  if (conflicts.length + lost.length > 0 && !force) return ask(view, shown.command, now, shown.id);
  const paths = changes.map(({ path }) => path);
  refuseUnsaved(rootOf(view, shown.command), paths);
  const { type } = shown.command;
  const more = type === 'undo' ? { force } : type === 'apply' ? { remove } : {};
  const { text } = await control.send(view, { ...shown.command, ...more, shown: now.preview?.id });
  await cancelPreview(longhaul);
  showMessage('info', text, type === 'undo' ? forMission(view, [REDO]) : []);
}

async function cancelPreview({ previews }: Longhaul): Promise<void> {
  previews.drop();
  await closeDiffs((title) => title.startsWith(vscode.l10n.t('Preview: {0}', '')));
}

/** A key binding may give the branch as the argument. */
export async function commitSlices({ follower, control }: Longhaul, given: unknown): Promise<void> {
  const view = await follower.current();
  const branch =
    typeof given === 'string'
      ? given
      : await vscode.window.showInputBox({
          title: vscode.l10n.t('Commit Slices to a Branch'),
          prompt: vscode.l10n.t(
            'A new branch, with one commit for each feature. Your hooks run. Your HEAD, index and files stay.',
          ),
          value: `longhaul/${view.mission.id}`,
          ignoreFocusOut: true,
        });
  if (!branch?.trim()) return;
  const { text } = await vscode.window.withProgress({ location: { viewId: 'longhaul.progress' } }, () =>
    control.send(view, { type: 'commit', branch: branch.trim() }),
  );
  // A notification has no line breaks to set the subjects apart.
  showMessage('info', text.replace(/^ {2}(.*)$/gm, '“$1”'), forMission(view, [SWITCH, CREATE_PULL_REQUEST]));
}

async function undo(longhaul: Longhaul, argument: unknown, rewind: boolean): Promise<void> {
  const given = OfSlice.parse(argument);
  const view = await requireShownMission(longhaul, given.mission);
  const slice =
    given.slice ??
    (await pickSlice(view.mission, rewind ? vscode.l10n.t('Rewind to Before a Slice') : vscode.l10n.t('Undo Slice')));
  if (slice !== undefined) await offer(longhaul, view, { type: 'undo', slice, rewind });
}

/** Opens a diff of what the command would change, and asks the owner to confirm it. */
async function offer(longhaul: Longhaul, view: MissionView, command: RewriteCommand, notice = ''): Promise<void> {
  const outcome = await longhaul.control.send(view, { ...command, preview: true });
  const title = vscode.l10n.t('Preview: {0}', nameOf(command));
  await cancelPreview(longhaul);
  const id = longhaul.previews.hold({ mission: view.mission.id, title, command, outcome });
  if (outcome.preview?.changes.length) await showDiff(title, filesOf(view, command, outcome.preview));
  ask(view, command, { ...outcome, text: `${notice} ${outcome.text}`.trimStart() }, id);
}

function ask(view: MissionView, command: RewriteCommand, { text, preview }: Outcome, id: number): void {
  const { mission } = view;
  const yes = (title: string, more = {}): Action => ({
    title,
    command: COMMAND.confirmPreview,
    args: [{ id, ...more }],
  });
  const cancel: Action = { title: vscode.l10n.t('Cancel'), command: COMMAND.cancelPreview, args: [] };
  const { conflicts = [], lost = [] } = preview ?? {};
  if (conflicts.length + lost.length === 0) {
    const isOver = command.type === 'apply' && hasEnded(mission);
    const more = isOver ? [yes(vscode.l10n.t('Apply and Remove Worktree'), { remove: true })] : [];
    const pauses = command.type === 'undo' || command.type === 'redo';
    const said = !pauses ? text : vscode.l10n.t('{0} The mission is then paused.', text);
    return showMessage('info', said, [...forMission(view, [yes(nameOf(command)), ...more]), cancel]);
  }
  const ways: Record<RewriteCommand['type'], [string, ...Action[]]> = {
    undo:
      conflicts.length > 0
        ? [
            vscode.l10n.t('The preview shows them overwritten, and Redo would bring them back.'),
            yes(vscode.l10n.t('Overwrite'), { force: true }),
          ]
        : ['', yes(vscode.l10n.t('Undo the Rest'), { force: true })],
    restore: [vscode.l10n.t('Undo or move that work first.')],
    redo: [vscode.l10n.t('Undo or move that work first.')],
    apply: [vscode.l10n.t('Move them, or commit the slices to a branch and merge that.'), COMMIT],
  };
  const [advice, ...actions] = ways[command.type];
  const named = (paths: string[]): string => someOf(paths, 5, ', ', vscode.l10n.t);
  const problem = [
    ...(lost.length > 0 ? [vscode.l10n.t('No copy was kept from which {0} could be brought back.', named(lost))] : []),
    ...(conflicts.length > 0 ? [vscode.l10n.t('Other edits to {0} are in the way.', named(conflicts))] : []),
  ].join(' ');
  showMessage('warning', `${text} ${problem} ${advice}`, [...forMission(view, actions), cancel]);
}

function nameOf(command: RewriteCommand): string {
  if (command.type === 'restore') return vscode.l10n.t('Restore');
  if (command.type !== 'undo') return command.type === 'redo' ? vscode.l10n.t('Redo') : vscode.l10n.t('Apply');
  return command.rewind
    ? vscode.l10n.t('Rewind to Before {0}', command.slice ?? '')
    : vscode.l10n.t('Undo {0}', command.slice ?? '');
}

function filesOf(view: MissionView, command: RewriteCommand, { from, to, changes }: Preview): FileDiff[] {
  const root = rootOf(view, command);
  const at = (snapshot: string, path: string): vscode.Uri =>
    snapshotUri(root, { mission: view.mission.id, snapshot, path });
  return changes.map(({ path, kind }) => ({
    file: uriIn(root, path),
    left: kind === 'added' ? undefined : at(from, path),
    right: kind === 'deleted' ? undefined : at(to, path),
  }));
}

function rootOf(view: MissionView, { type }: RewriteCommand): string {
  return type === 'apply' ? view.repository.root : view.workRoot;
}
