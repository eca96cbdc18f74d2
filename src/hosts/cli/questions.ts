import { choicesOf, describeQuestion, isLeftToYes, kindOf, questionItems } from '../../app/questions';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import type { Session } from '../../engine/session';
import { PLANNING_DIALOGS } from '../../features/planning/cli/questions';
import { REVIEW_DIALOGS } from '../../features/review/cli/questions';
import { SCOPE_DIALOGS } from '../../features/scope/cli/questions';
import { VALIDATION_DIALOGS } from '../../features/validation/cli/questions';
import { messageOf } from '../../lib/user-error';
import { handleCommand } from '../runner/handle-command';
import { tell } from './output';
import { dropTypedInput, prompt } from './prompt';
import { commandFor, type QuestionDialog, type Reply } from './question-dialog';
import { describeItems } from './question-items';

const DIALOGS: Partial<Record<Question['kind'], QuestionDialog>> = {
  ...SCOPE_DIALOGS,
  ...PLANNING_DIALOGS,
  ...REVIEW_DIALOGS,
  ...VALIDATION_DIALOGS,
};

/**
 * Asks the person at the terminal each question that stops the mission. The prompt is withdrawn when the question is
 * answered elsewhere, or when `ending` aborts.
 */
export function askQuestions(session: Session, ending: AbortSignal): void {
  let asking: { seq: number; withdraw: AbortController } | undefined;
  session.subscribe(() => {
    const { mission } = session;
    const { halt, question } = mission;
    const open = halt || !question || isLeftToYes(mission, question) ? undefined : question;
    if (open?.seq === asking?.seq) return;
    asking?.withdraw.abort();
    asking = open && { seq: open.seq, withdraw: new AbortController() };
    if (open && asking) void askUntilAnswered(session, open, AbortSignal.any([asking.withdraw.signal, ending]));
  });
}

async function askUntilAnswered(session: Session, question: Question, signal: AbortSignal): Promise<void> {
  const tellError = (error: unknown): void => tell(messageOf(error));
  await session.files.flush();
  await show(session, question).catch(tellError);
  if (!signal.aborted) await dropTypedInput();
  while (!signal.aborted) {
    const command = await ask(session.mission, question, signal);
    if (!command || signal.aborted) continue;
    const answer = command.type === 'pause' ? command : { ...command, question: question.seq };
    // If the answer is refused, as for a plan file that was saved with a mistake, the loop asks again.
    await handleCommand(session, answer).then(
      ({ warnings }) => warnings?.forEach(tell),
      (error: unknown) => {
        tellError(error);
        if ('text' in command) tell('Nothing was sent. The Up key brings back what you typed.');
      },
    );
  }
}

async function show(session: Session, question: Question): Promise<void> {
  const dialog = DIALOGS[question.kind];
  if (dialog?.show) return dialog.show(session, question);
  const items = questionItems(question);
  if (items.length > 0) return void process.stderr.write(`\n${describeItems(items, true)}\n\n`);
  tell(kindOf(question).terminalDetails?.(question, session.mission) ?? describeQuestion(question));
}

/** Shows a menu such as "Run it? [y]es, [n]o, [l]ater". Choosing "later", or ending the input, pauses the mission. */
async function ask(mission: Mission, question: Question, signal: AbortSignal): Promise<Reply> {
  const dialog = DIALOGS[question.kind];
  if (dialog?.ask) return dialog.ask(signal);
  const entries = choicesOf(mission, question)
    .flatMap((choice) => (choice.terminalLabel ? [{ ...choice, terminalLabel: choice.terminalLabel }] : []))
    // The ways to say yes come first.
    .sort((a, b) => Number(b.sends?.type === 'approve') - Number(a.sends?.type === 'approve'));
  const menu = [...entries.map(({ terminalLabel }) => terminalLabel), 'later']
    .map((terminalLabel) => terminalLabel.replace(/^./, '[$&]'))
    .join(', ');
  const heading = kindOf(question).terminalPrompt?.(question);
  const typed = (await prompt(`${heading ? `${heading} ` : ''}${menu}: `, signal))?.toLowerCase() ?? 'later';
  const isTyped = (terminalLabel: string): boolean =>
    typed === terminalLabel[0] || typed === terminalLabel.split(' ')[0];
  if (isTyped('later')) return { type: 'pause' };
  const choice = entries.find(({ terminalLabel }) => isTyped(terminalLabel));
  return choice && (dialog?.complete?.(choice, mission, signal) ?? commandFor(choice, signal));
}
