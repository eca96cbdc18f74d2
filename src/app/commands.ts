import * as z from 'zod';
import { THREADS_COMMANDS } from '../addons/threads/model/commands';
import type { CommandDeclaration } from '../core/command-declaration';
import { CONTEXT_COMMANDS } from '../features/context/model/commands';
import { DELIVERY_COMMANDS } from '../features/delivery/model/commands';
import { PLANNING_COMMANDS } from '../features/planning/model/commands';
import { REVIEW_COMMANDS } from '../features/review/model/commands';
import { SCOPE_COMMANDS } from '../features/scope/model/commands';
import { STEERING_COMMANDS } from '../features/steering/model/commands';
import { SUPERVISION_COMMANDS } from '../features/supervision/model/commands';
import { VALIDATION_COMMANDS } from '../features/validation/model/commands';
import { UserError } from '../lib/user-error';

/** Everything that the owner can ask of a mission. Within a group, the CLI's help keeps this order. */
export const OWNER_COMMANDS = [
  ...STEERING_COMMANDS,
  ...SCOPE_COMMANDS,
  ...VALIDATION_COMMANDS,
  ...PLANNING_COMMANDS,
  ...CONTEXT_COMMANDS,
  ...SUPERVISION_COMMANDS,
  ...DELIVERY_COMMANDS,
  ...REVIEW_COMMANDS,
  ...THREADS_COMMANDS,
];

type Schema = (typeof OWNER_COMMANDS)[number]['schema'];

/** A command as a host sends it to the runner. */
export const OwnerCommand = z.discriminatedUnion(
  'type',
  OWNER_COMMANDS.map(({ schema }) => schema) as [Schema, ...Schema[]],
);
export type OwnerCommand = z.infer<typeof OwnerCommand>;

export type CommandOf<Type extends OwnerCommand['type']> = Extract<OwnerCommand, { type: Type }>;

const BY_TYPE = Object.fromEntries(OWNER_COMMANDS.map((each) => [each.type, each]));

export function declarationOf({ type }: OwnerCommand): CommandDeclaration {
  return BY_TYPE[type] as CommandDeclaration;
}

/** Checks a command that a host has put together from the owner's input. */
export function parseCommand(sent: unknown): OwnerCommand {
  const parsed = OwnerCommand.safeParse(sent);
  if (parsed.success) return parsed.data;
  throw new UserError(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
}
