import { join, relative } from 'node:path';
import { missionFile } from '../domain/agent-folder';
import type { Question } from '../domain/mission';
import type { OwnerCommand } from '../domain/owner-command';
import { messageOf } from '../domain/refusal';
import { obey } from '../runner/obey';
import type { Session } from '../runner/session';
import { planText } from './plan-text';
import { tell } from './output';
import { prompt } from './prompt';

/** Puts each of the mission's questions to the person at the terminal, unless it is answered elsewhere first. */
export function askQuestions(session: Session): void {
  let asking: { seq: number; withdraw: AbortController } | undefined;
  session.subscribe(() => {
    const { halt, options, question } = session.mission;
    const open = halt || options.yes ? undefined : question;
    if (open?.seq === asking?.seq) return;
    asking?.withdraw.abort();
    asking = open && { seq: open.seq, withdraw: new AbortController() };
    if (open && asking) void settleQuestion(session, open, asking.withdraw.signal);
  });
}

async function settleQuestion(session: Session, question: Question, signal: AbortSignal): Promise<void> {
  await session.files.flush();
  const folder = relative(process.cwd(), join(session.repository.root, missionFile(session.mission.id, '')));
  if (question.kind === 'plan')
    tell(`\n${planText(session.mission)}\n\nYou can edit the plan in ${folder} before you approve.`);
  while (!signal.aborted) {
    const command = await (question.kind === 'plan' ? askAboutPlan(signal) : askForAnswer(question.assumption, signal));
    // A plan file that was saved with a mistake is named, and the question is put again.
    if (command && !signal.aborted) await obey(session, command).catch((error: unknown) => tell(messageOf(error)));
  }
}

async function askAboutPlan(signal: AbortSignal): Promise<OwnerCommand | undefined> {
  const answer = await prompt('Approve the plan? [y]es, [n]o and send it back with a comment, [l]ater: ', signal);
  if (answer === undefined || /^l(ater)?$/i.test(answer)) return { type: 'pause' };
  if (/^y(es)?$/i.test(answer)) return { type: 'approve' };
  const text = /^no?$/i.test(answer) ? await prompt('What should change? ', signal) : undefined;
  return text ? { type: 'reject', text } : undefined;
}

async function askForAnswer(assumption: string, signal: AbortSignal): Promise<OwnerCommand> {
  tell(`Unless you say otherwise: ${assumption}`);
  const text = await prompt('Your answer, or Enter to agree: ', signal);
  if (text === undefined) return { type: 'pause' };
  return text ? { type: 'reject', text } : { type: 'approve' };
}
