import { basename } from 'node:path';
import * as vscode from 'vscode';
import { missionsIn } from '../../client/mission-view';
import { runningMission } from '../../client/running-mission';
import { Refusal } from '../../domain/refusal';
import type { Longhaul } from '../longhaul';
import { plain } from '../plain-text';
import { showProgress } from './documents';

/** A window follows one mission, while each folder of a multi-root workspace may have its own. */
export async function switchFolder({ follower }: Longhaul, root: unknown): Promise<void> {
  const choices = [];
  for (const repository of await follower.repositories.list()) {
    const id = (await runningMission(repository))?.id ?? missionsIn(repository).at(-1);
    if (id) choices.push({ label: plain(basename(repository.root)), description: plain(id), repository, id });
  }
  if (choices.length === 0) throw new Refusal('None of the open folders has a mission.');
  const picked =
    choices.find(({ repository }) => repository.root === root) ??
    (await vscode.window.showQuickPick(choices, {
      title: 'Switch Folder',
      placeHolder: 'Whose mission is to be shown?',
    }));
  if (!picked) return;
  await follower.follow(picked.repository, picked.id);
  await showProgress();
}
