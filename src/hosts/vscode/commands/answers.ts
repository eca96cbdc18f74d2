import * as vscode from 'vscode';
import * as z from 'zod';
import type { CommandOf } from '../../../app/commands';
import { questionOf } from '../../../app/questions';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import type { Question } from '../../../core/question';
import { approveSlice, requestChanges } from '../../../features/review/vscode/commands';
import { UserError } from '../../../lib/user-error';
import type { MissionView } from '../../client/mission-view';
import { answersTo, questionText } from '../answers-to';
import type { Longhaul } from '../longhaul';
import { perform } from '../messages';
import { answerDraft } from '../mission-drafts';
import { plain } from '../plain-text';
import { StaleActionError } from '../stale-action-error';
import { saveFiles } from '../unsaved';
import { type TextRequest, withText } from './ask-text';
import { offeringTheFile } from './file-problems';

/** How a runner refuses an answer that came second. */
const CLOSED = /has no open question|is done already|has been answered already/;

const Answer = z
  .object({
    mission: z.string(),
    question: z.number(),
    text: z.string(),
    always: z.boolean(),
    options: z.object({ provisional: z.boolean(), askCommands: z.boolean() }).partial(),
  })
  .partial()
  .catch({});

export async function approve(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  if (question.kind === 'review') return approveSlice(longhaul, { slice: question.slice });
  const { always, options } = Answer.parse(argument);
  await answer(longhaul, view, { type: 'approve', question: question.seq, always, options });
}

export async function reject(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  const given = Answer.parse(argument).text;
  if (question.kind === 'review') return requestChanges(longhaul, { slice: question.slice, text: given });
  const request = { draft: answerDraft(view.mission, question.seq), ...wording(view.mission, question) };
  await withText(longhaul.drafts, request, given, (text) =>
    answer(longhaul, view, { type: 'reject', question: question.seq, text }),
  );
}

export async function approvePlan(longhaul: Longhaul, file: unknown): Promise<void> {
  await approve(longhaul, await planQuestion(longhaul, file));
}

export async function sendPlanBack(longhaul: Longhaul, file: unknown): Promise<void> {
  await reject(longhaul, await planQuestion(longhaul, file));
}

/** Whatever the question is, from the palette. */
export async function answerQuestion(longhaul: Longhaul): Promise<void> {
  const { view, question } = await openQuestion(longhaul, undefined);
  const { mission } = view;
  const closed = new vscode.CancellationTokenSource();
  const watching = longhaul.follower.onDidChange(() => isOpen(longhaul, view, question.seq) || closed.cancel());
  const picked = await vscode.window.showQuickPick(
    answersTo(mission).map((action) => ({ label: `$(${action.icon}) ${action.title}`, action })),
    { title: plain(questionText(mission)), ignoreFocusOut: true },
    closed.token,
  );
  vscode.Disposable.from(watching, closed).dispose();
  if (picked) await perform(picked.action);
}

async function openQuestion(
  { follower }: Longhaul,
  argument: unknown,
): Promise<{ view: MissionView; question: Question }> {
  // A command from the palette or a key names no question, and means the one that the window shows.
  const shown = follower.view && questionOf(follower.view.mission);
  const asked = { question: shown?.seq, ...Answer.parse(argument) };
  await follower.refresh();
  if (asked.mission !== undefined && asked.mission !== follower.view?.mission.id) throw notShown();
  const view = follower.view ?? (await follower.current());
  const question = questionOf(view.mission);
  if (asked.question !== undefined && asked.question !== question?.seq) throw answered(view);
  if (!question) throw new StaleActionError(vscode.l10n.t('The mission has no open question.'));
  return { view, question };
}

function isOpen({ follower }: Longhaul, view: MissionView, question: number | undefined): boolean {
  return follower.view?.store.folder === view.store.folder && questionOf(follower.view.mission)?.seq === question;
}

function notShown(): StaleActionError {
  return new StaleActionError(
    vscode.l10n.t('That was about a mission that is not shown any more, so nothing was sent.'),
  );
}

function answered({ mission }: MissionView): StaleActionError {
  return new StaleActionError(
    questionOf(mission)
      ? vscode.l10n.t('That question has been answered already, so nothing was sent. Another is open now.')
      : vscode.l10n.t('That question has been answered already, so nothing was sent.'),
  );
}

/** `file` is the one whose editor has the button, and may be another mission's. */
async function planQuestion({ follower }: Longhaul, file: unknown): Promise<z.infer<typeof Answer>> {
  const { id, question } = (await follower.current()).mission;
  const owner = file instanceof vscode.Uri ? /\/\.agent\/missions\/([^/]+)\//.exec(file.path)?.[1] : undefined;
  if ((owner ?? id) !== id)
    throw new UserError(vscode.l10n.t('This file belongs to another mission than the one whose plan waits.'));
  if (question?.kind !== 'plan') throw new StaleActionError(vscode.l10n.t('No plan waits for approval.'));
  return { mission: id, question: question.seq };
}

function wording(mission: Mission, { kind }: Question): Omit<TextRequest, 'draft'> {
  if (kind === 'plan') {
    const prompt = vscode.l10n.t('Master revises the plan, with your edits to its files, and proposes it again.');
    return { title: vscode.l10n.t('Send the Plan Back'), prompt, placeHolder: vscode.l10n.t('What should change?') };
  }
  const prompt = questionText(mission);
  if (kind === 'exception' || kind === 'command') {
    const fallback = kind === 'exception' ? vscode.l10n.t('Keep to the scope.') : vscode.l10n.t('Find another way.');
    return { title: vscode.l10n.t('Refuse'), prompt, placeHolder: fallback, fallback };
  }
  if (kind === 'amendment')
    return {
      title: vscode.l10n.t('Decline the Edit'),
      prompt,
      placeHolder: vscode.l10n.t('Why?'),
      fallback: vscode.l10n.t('Keep the plan.'),
    };
  return kind === 'clarification'
    ? { title: vscode.l10n.t('Answer Master'), prompt, placeHolder: vscode.l10n.t('Your answer') }
    : { title: vscode.l10n.t('Reject'), prompt, placeHolder: vscode.l10n.t('Why?') };
}

async function answer(longhaul: Longhaul, view: MissionView, command: CommandOf<'approve' | 'reject'>): Promise<void> {
  const { control } = longhaul;
  // Another window may have answered while the owner typed, and may do so until this answer is taken.
  await openQuestion(longhaul, { mission: view.mission.id, question: command.question });
  if (view.mission.question?.kind === 'plan') await savePlanFiles(view);
  try {
    await offeringTheFile(view.repository.root, control.send(view, command));
  } catch (error) {
    // A refusal of another kind can come after the answer was taken, when no runner could be started for it.
    if (error instanceof UserError && CLOSED.test(error.message)) throw answered(view);
    throw error;
  }
}

function savePlanFiles({ repository, mission }: MissionView): Promise<void> {
  const paths = Object.values(PLAN_FILES).map((name) => missionFile(mission.id, name));
  return saveFiles(repository.root, [...paths, AGENT_FOLDER.services]);
}
