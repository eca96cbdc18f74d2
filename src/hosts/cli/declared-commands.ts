import { type Command, Option } from 'commander';
import * as z from 'zod';
import { OWNER_COMMANDS, type OwnerCommand, parseCommand } from '../../app/commands';
import type { CliForm, CommandDeclaration } from '../../core/command-declaration';
import { FileList, ItemList } from '../../core/owner-command';
import type { MissionView } from '../client/mission-view';
import { command, exits, filesOption, itemsOption, ofMission } from './program';
import { type OfMission, pathIn, steer } from './steer';

type Args = Record<string, unknown>;

/** Matches the usage of a text that the mission's id may precede. Commander has no optional first operand. */
const ID_THEN_TEXT = /^(\S+) \[id\] "(\w+)"$/;

/** Adds a subcommand for each CLI form of each owner's command. */
export function addDeclaredCommands(): void {
  for (const declaration of OWNER_COMMANDS)
    for (const form of [declaration.cli ?? []].flat()) addSubcommand(declaration, form);
}

function addSubcommand({ type, schema }: CommandDeclaration, form: CliForm<Args>): void {
  const [, name, text] = ID_THEN_TEXT.exec(form.usage) ?? [];
  const subcommand = text
    ? command({ ...form, usage: `${name} <id-or-${text}> [${text}]` }).usage(`[options] [id] "${text}"`)
    : (form.usage.includes('[id]') ? command : ofMission)(form);
  if (form.alias) subcommand.alias(form.alias);
  const options = Object.entries(form.options ?? {});
  for (const [arg, description] of options) subcommand.addOption(optionFor(arg, schema.shape[arg], description));

  subcommand.action(
    exits(() => {
      const flags = subcommand.opts<OfMission & Args>();
      const { id = flags.mission, ...operands } = operandsOf(subcommand, text);
      const commandFor = (view: MissionView): OwnerCommand =>
        parseCommand({
          ...Object.fromEntries(options.map(([arg]) => [arg, flags[arg]])),
          ...argsFrom(operands, form, view),
          ...form.fixed,
          type,
        });
      return steer(id, commandFor, flags);
    }),
  );
}

/** `maxSteps` becomes `--max-steps <max-steps>`, or a flag without a value if the argument is a boolean. */
function optionFor(arg: string, schema: unknown, description: string | undefined): Option {
  const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  const name = arg.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (inner === FileList) return filesOption(name, description);
  if (inner === ItemList) return itemsOption(name, description);
  const option = new Option(inner instanceof z.ZodBoolean ? `--${name}` : `--${name} <${name}>`, description);
  return inner instanceof z.ZodEnum ? option.choices(inner.options.map(String)) : option;
}

/** Returns what the owner typed for each operand, by the operand's name. */
function operandsOf({ registeredArguments, processedArgs }: Command, text: string | undefined): Args & { id?: string } {
  if (!text) return Object.fromEntries(registeredArguments.map((each, at) => [each.name(), processedArgs[at]]));
  const [first, second] = processedArgs as [string, string?];
  return second === undefined ? { [text]: first } : { id: first, [text]: second };
}

function argsFrom(operands: Args, form: CliForm<Args>, view: MissionView): Args {
  const resolve = (typed: unknown): unknown =>
    Array.isArray(typed) ? typed.map(resolve) : typeof typed === 'string' ? pathIn(view, typed) : typed;
  return Object.fromEntries(
    Object.entries(operands).map(([name, typed]) => [
      form.operands?.[name] ?? name,
      name === 'path' ? resolve(typed) : typed,
    ]),
  );
}
