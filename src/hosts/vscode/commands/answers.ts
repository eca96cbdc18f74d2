import * as vscode from 'vscode';
import * as z from 'zod';
import type { CommandOf } from '../../../app/commands';
import { choicesOf, kindOf, questionOf } from '../../../app/questions';
import type { Mission } from '../../../core/mission';
import { ItemList } from '../../../core/owner-command';
import type { Question } from '../../../core/question';
import type { Choice } from '../../../core/question-kind';
import { costCapOf } from '../../../core/spending/budget';
import { costWarnings } from '../../../core/spending/estimate';
import { readLimit } from '../../../core/spending/limits';
import { UserError } from '../../../lib/user-error';
import type { MissionView } from '../../client/mission-view';
import { withTypedText } from '../dashboard/status-view';
import { saveFiles } from '../documents/unsaved';
import type { Longhaul } from '../longhaul';
import { answersTo, questionText } from '../mission/question-actions';
import { budgetLabels } from '../start/budget-step';
import { perform } from '../ui/messages';
import { answerDraft } from '../ui/mission-drafts';
import { plain } from '../ui/plain-text';
import { StaleActionError } from '../ui/stale-action-error';
import { withText } from './ask-text';
import { withOpenFileButton } from './file-problems';

/** Matches the runner's errors for an answer to a question that is no longer open. */
const CLOSED = /has no open question|is done already|has been answered already/;

/** The argument of `approve` and `reject`. A button names its mission and question, and the palette gives nothing. */
const Argument = z
  .object({
    mission: z.string(),
    question: z.number(),
    text: z.string(),
    always: z.boolean(),
    asksMaxCost: z.boolean(),
    item: ItemList,
    accept: ItemList,
    options: z.object({ provisional: z.boolean(), askCommands: z.boolean() }).partial(),
  })
  .partial()
  .catch({});

export async function approve(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  const editor = firstChoice(view.mission, question, 'approve')?.editor;
  if (editor) return perform({ args: [], ...editor });
  const { always, item, options: chosen, asksMaxCost } = Argument.parse(argument);
  const maxCost = asksMaxCost ? await askMaxCost(view.mission) : undefined;
  if (asksMaxCost && maxCost === undefined) return;
  const options = maxCost === undefined ? chosen : { ...chosen, maxCost };
  await answer(longhaul, view, { type: 'approve', question: question.seq, always, item, options });
}

async function askMaxCost(mission: Mission): Promise<number | undefined> {
  const { name, hint } = budgetLabels('maxCost');
  const typed = await vscode.window.showInputBox({
    title: vscode.l10n.t('Budget: {0}', name),
    prompt: costWarnings(mission, vscode.l10n.t).join(' '),
    value: String(costCapOf(mission) ?? ''),
    ignoreFocusOut: true,
    validateInput: (text) => (readLimit('maxCost', text) ? undefined : hint),
  });
  return typed === undefined ? undefined : readLimit('maxCost', typed);
}

export async function reject(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  const { mission } = view;
  const { text: given, item, accept } = Argument.parse(argument);
  const { editor, input } = firstChoice(mission, question, 'reject') ?? {};
  if (editor) return perform(withTypedText({ args: [], takesText: true, ...editor }, given));
  const request = {
    draft: answerDraft(mission, question.seq),
    title: input?.title ?? vscode.l10n.t('Reject'),
    prompt: input?.explanation ?? questionText(mission),
    placeHolder: input?.fallback ?? input?.prompt ?? vscode.l10n.t('Why?'),
    fallback: input?.fallback,
  };
  await withText(longhaul.drafts, request, given, (text) =>
    answer(longhaul, view, { type: 'reject', question: question.seq, text, item, accept }),
  );
}

/** Offers the open question's choices in a quick pick, which closes if the question is answered elsewhere. */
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

function firstChoice(mission: Mission, question: Question, type: 'approve' | 'reject'): Choice | undefined {
  return choicesOf(mission, question, vscode.l10n.t).find(({ sends }) => sends?.type === type);
}

/** Reads the journal again, and throws if the question that the owner was shown is no longer the open one. */
export async function openQuestion(
  { follower }: Longhaul,
  argument: unknown,
): Promise<{ view: MissionView; question: Question }> {
  // A command from the palette or a key names no question, and means the one that the window shows.
  const shown = follower.view && questionOf(follower.view.mission);
  const asked = { question: shown?.seq, ...Argument.parse(argument) };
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

async function answer(longhaul: Longhaul, view: MissionView, command: CommandOf<'approve' | 'reject'>): Promise<void> {
  const { control } = longhaul;
  // Another window may have answered while the owner typed, and still can until the runner accepts this answer.
  const { question } = await openQuestion(longhaul, { mission: view.mission.id, question: command.question });
  const files = kindOf(question).files?.(view.mission);
  if (files) await saveFiles(view.repository.root, files);
  try {
    await withOpenFileButton(view.repository.root, control.send(view, command));
  } catch (error) {
    // Other errors pass through: one can come after the answer was recorded, if no runner could be started.
    if (error instanceof UserError && CLOSED.test(error.message)) throw answered(view);
    throw error;
  }
}
