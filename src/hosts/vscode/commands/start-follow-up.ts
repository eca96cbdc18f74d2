import * as vscode from 'vscode';
import * as z from 'zod';
import type { Longhaul } from '../longhaul';
import { startOptions } from '../start/start-options';
import { draftNames } from '../ui/mission-drafts';
import { withText } from './ask-text';
import { showProgress } from './documents';
import { showLaunch } from './launch-progress';

const Argument = z.object({ text: z.string().optional() }).catch({});

/** Starts a follow-up to the mission on show. It works in a worktree if that mission did. */
export async function startFollowUp({ follower, control, drafts }: Longhaul, argument: unknown): Promise<void> {
  const { repository, mission } = await follower.current();
  const request = {
    draft: draftNames(mission).message,
    title: vscode.l10n.t('Start a Follow-up'),
    prompt: vscode.l10n.t("It starts with this mission's notes and your corrections, and keeps what was proven."),
    placeHolder: vscode.l10n.t('What should be done next?'),
  };
  await withText(drafts, request, Argument.parse(argument).text, async (text) => {
    const starting = control.start(repository, {
      goal: { text },
      after: mission.id,
      worktree: mission.place !== undefined,
      machine: mission.remote.machine?.name,
      options: startOptions(vscode.Uri.file(repository.root)),
      scope: { allow: [], forbid: [] },
    });
    await showLaunch(repository.root, starting);
    await showProgress();
  });
}
