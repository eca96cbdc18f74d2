import type { AvailableCommand } from '@agentclientprotocol/sdk';
import { Command } from 'commander';
import type { CommandOf, OwnerCommand } from '../../app/commands';
import { choicesOf, questionOf } from '../../app/questions';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import type { Answer } from '../../core/question-kind';
import { approvalOf, withApprovalOptions } from '../../features/steering/cli';
import { didYouMean } from '../../lib/suggestion';
import { messageOf, UserError } from '../../lib/user-error';
import { type RunFlags, withMissionOptions } from '../cli/run-options';
import { typedAnswerOf } from './question-options';

export const SLASH_COMMANDS: AvailableCommand[] = [
  { name: 'approve', description: 'Say yes to the open question', input: { hint: '--item N, --max-cost N' } },
  { name: 'reject', description: 'Say no to the open question, or answer it', input: { hint: 'why' } },
  { name: 'say', description: 'Send the agents a message that answers nothing', input: { hint: 'text' } },
  { name: 'resume', description: 'Continue the mission', input: { hint: 'options, such as --max-cost 100' } },
  { name: 'stop', description: 'Stop the mission; its changes stay' },
];

/** What a prompt asks for. `words` are a goal, an answer or a message, depending on the mission's state. */
export type Intent =
  | { kind: 'words' | 'yes' | 'say' | 'reject'; text: string }
  | { kind: 'approve'; command: CommandOf<'approve'> }
  | { kind: 'resume'; flags: RunFlags }
  | { kind: 'stop' };

const AGREES = /^(y|yes|ok|okay|approved?|lgtm|go ahead)[.!]?$/i;
const RESUMES = /^(please )?(continue|resume|go on|carry on|keep going)[.!]?$/i;

export function intentOf(text: string): Intent {
  if (AGREES.test(text)) return { kind: 'yes', text };
  if (RESUMES.test(text)) return { kind: 'resume', flags: {} };
  const [, name, rest = ''] = /^\/([a-z]+)(?:\s+([^]*))?$/.exec(text) ?? [];
  switch (name) {
    case 'say':
    case 'reject':
      if (!rest) throw new UserError(`Type your words after /${name}.`);
      return { kind: name, text: rest };
    case 'approve':
      return { kind: name, command: approvalOf(flagsIn(name, rest, withApprovalOptions)) };
    case 'resume':
      return { kind: name, flags: flagsIn(name, rest, withMissionOptions) };
    case 'stop':
      return { kind: name };
    default: {
      // With words after it, an unknown name may be a path, as in "/health should answer 200".
      if (name === undefined || rest) return { kind: 'words', text };
      const names = SLASH_COMMANDS.map((each) => each.name);
      throw new UserError(`There is no command /${name}.${didYouMean(name, names)} There are: /${names.join(', /')}.`);
    }
  }
}

/** Reads options as the CLI's command of that name does. */
function flagsIn<Flags extends object>(name: string, typed: string, withOptions: (command: Command) => Command): Flags {
  const words = [...typed.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const command = new Command(name)
    .helpOption(false)
    .exitOverride()
    .configureOutput({ writeErr: () => undefined });
  try {
    return withOptions(command).parse(words, { from: 'user' }).opts<Flags>();
  } catch (error) {
    throw new UserError(`/${name}: ${messageOf(error).replace(/^error: /, '')}`);
  }
}

/** A question that the owner has been shown. */
export interface SeenQuestion {
  question: Question;
  /** The answer that they chose, and that their next words complete. */
  chosen?: Answer;
}

/** Returns the command that a prompt stands for, if any. `seen` is the open question, if the owner has been shown it. */
export function commandOf(intent: Intent, mission: Mission, seen: SeenQuestion | undefined): OwnerCommand | undefined {
  const question = seen?.question.seq;
  switch (intent.kind) {
    case 'yes':
      if (!seen) return undefined;
      // To a question in Master's own words, "yes" is an answer, and may be the opposite of its assumption.
      return choicesOf(mission, seen.question).some(({ terminalLabel }) => terminalLabel === 'yes')
        ? { type: 'approve', question }
        : commandOf({ ...intent, kind: 'words' }, mission, seen);
    case 'words': {
      const { text } = intent;
      // A question that the mission works past takes words only after the owner has chosen to give them.
      const answer = seen?.chosen ?? (seen && mission.question && typedAnswerOf(mission, seen.question));
      return answer?.type === 'reject' ? { ...answer, text, question } : { type: 'say', text };
    }
    case 'approve':
    case 'reject':
      if (!seen && questionOf(mission))
        throw new UserError('You have not been shown the question that is open now. Send /resume to see it.');
      return intent.kind === 'approve'
        ? { ...intent.command, question }
        : { type: 'reject', text: intent.text, question };
    case 'say':
      return { type: 'say', text: intent.text };
    case 'stop':
      return { type: 'stop' };
    case 'resume':
      return undefined;
  }
}
