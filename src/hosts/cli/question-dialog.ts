import type { CommandOf } from '../../app/commands';
import type { Mission } from '../../core/mission';
import type { Question, QuestionOf } from '../../core/question';
import type { Answer, Choice } from '../../core/question-kind';
import type { Session } from '../../engine/session';
import { paintedPatch } from './output';
import { prompt } from './prompt';

/** The command for what the person chose at the terminal. Undefined asks the question again. */
export type Reply = CommandOf<Answer['type'] | 'review' | 'pause'> | undefined;

/** Replaces steps of the terminal's dialog, for a kind of question that needs more than its declaration can say. */
export interface QuestionDialog<Asked = Question> {
  /** Prints what the person needs to know, in place of the declaration's `terminalDetails`. */
  show?(session: Session, question: Asked): void | Promise<void>;
  /** Asks for the whole answer, in place of the menu. */
  ask?(signal: AbortSignal): Promise<Reply>;
  /** Turns the menu's chosen entry into a command, in place of `commandFor`. */
  complete?(choice: Choice, mission: Mission, signal: AbortSignal): Promise<Reply>;
}

export type QuestionDialogs = { [Kind in Question['kind']]?: QuestionDialog<QuestionOf<Kind>> };

/** Returns the command that a choice sends, after asking for its text if it takes any. */
export async function commandFor({ sends, input }: Choice, signal: AbortSignal): Promise<Reply> {
  if (sends?.type !== 'reject') return sends;
  const typed = await prompt(`${input?.prompt ?? 'Why?'} `, signal);
  const text = typed === '' ? input?.fallback : typed;
  return text ? { ...sends, text } : undefined;
}

export function showPatch(patch: string): void {
  process.stderr.write(`\n${paintedPatch(patch)}\n`);
}
