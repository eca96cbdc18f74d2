import { basename } from 'node:path';
import * as vscode from 'vscode';
import { missionsIn, MissionView, type Repository } from '../../client/mission-view';
import { runningMission } from '../../client/running-mission';
import { Refusal } from '../../domain/refusal';
import type { Longhaul } from '../longhaul';
import { plain } from '../plain-text';
import { showProgress } from './documents';

const RECENT = 10;

/** A window follows one mission, while each open folder and each worktree may have its own. */
export async function switchFolder({ follower }: Longhaul, root: unknown): Promise<void> {
  const choices = [];
  for (const repository of await follower.repositories.list()) {
    const latest = (await runningMission(repository))?.id ?? missionsIn(repository).at(-1);
    for (const id of new Set([...(latest ? [latest] : []), ...(await recentMissions(repository))])) {
      choices.push({ label: plain(basename(repository.root)), description: plain(id), repository, id });
    }
  }
  if (choices.length === 0) throw new Refusal('None of the open folders has a mission.');
  const picked =
    choices.find(({ repository }) => repository.root === root) ??
    (await vscode.window.showQuickPick(choices, {
      title: 'Switch Mission',
      matchOnDescription: true,
      placeHolder: 'Which mission is to be shown?',
    }));
  if (!picked) return;
  await follower.follow(picked.repository, picked.id);
  await showProgress();
}

/** The latest first, without those that are damaged or another work tree's. */
async function recentMissions(repository: Repository): Promise<string[]> {
  const ids = missionsIn(repository).slice(-RECENT).reverse();
  const views = await Promise.all(ids.map((id) => MissionView.open(repository, id).catch(() => undefined)));
  return views.flatMap((view) => (view?.isHere ? [view.mission.id] : []));
}
