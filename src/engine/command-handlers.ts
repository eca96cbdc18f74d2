import type { CommandDeclaration, CommandFor } from '../core/command-declaration';
import type { Outcome } from '../core/owner-command';
import type { Session } from './session';

/** Carries out an owner's command. It records events, and returns the reply or throws a UserError. */
export type CommandHandler<Command> = (session: Session, command: Command) => Outcome | Promise<Outcome>;

/** A handler for each of these declarations, by type. */
export type CommandHandlers<Declarations extends CommandDeclaration[]> = {
  [Each in Declarations[number] as Each['type']]: CommandHandler<CommandFor<Each>>;
};
