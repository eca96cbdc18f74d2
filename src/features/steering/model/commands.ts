import * as z from 'zod';
import { ownerCommand, WHEN } from '../../../core/command-declaration';
import { Options } from '../../../core/options';
import { ANSWER_ARGS, FileList, ItemList } from '../../../core/owner-command';

export const STEERING_COMMANDS = [
  ownerCommand('approve', {
    ...ANSWER_ARGS,
    /** Options that the owner chose along with the plan. */
    options: Options.pick({ provisional: true, askCommands: true, maxCost: true }).partial().optional(),
    /** For a question about a shell command: allows commands like it from now on. */
    always: z.boolean().optional(),
    /** Grants only what `--yes` would, for a host that cannot tell whether a person has looked. */
    unattended: z.boolean().optional(),
    item: ItemList.optional(),
  }),

  ownerCommand(
    'reject',
    {
      ...ANSWER_ARGS,
      text: z.string(),
      undo: z.boolean().optional(),
      item: ItemList.optional(),
      accept: ItemList.optional(),
    },
    {
      cli: {
        usage: 'reject [id] "why"',
        alias: 'answer',
        description: 'say no to the open question, or answer it in your own words',
        group: 'Steer it',
        examples: ['"Split the second feature in two"'],
        operands: { why: 'text' },
        options: {
          undo: 'for a slice: rewind it and have it done again, rather than revised',
          item: 'send back only this item of the question; repeatable',
        },
      },
    },
  ),

  ownerCommand(
    'say',
    { text: z.string(), image: FileList.optional() },
    {
      needsWorkLeft: true,
      journalOnly: true,
      cli: {
        usage: 'say [id] "text"',
        description: 'send the agents a message',
        group: 'Steer it',
        examples: ['"Keep the old export names"', '"The total overlaps the button" --image bug.png'],
        options: { image: 'a screenshot or a mock-up to show them; repeatable' },
      },
    },
  ),

  ownerCommand(
    'pause',
    {},
    {
      needsWorkLeft: true,
      journalOnly: true,
      allowsLostWorktree: true,
      cli: { usage: 'pause [id]', description: 'pause a mission', group: 'Steer it' },
      palette: {
        id: 'pauseMission',
        title: 'Pause Mission',
        icon: 'debug-pause',
        when: 'longhaul.state =~ /^(planning|running|waiting|interrupted)$/',
        quiet: true,
      },
    },
  ),

  // Stopping needs no confirmation: the changes stay, and the mission can be resumed.
  ownerCommand(
    'stop',
    {},
    {
      needsWorkLeft: true,
      journalOnly: true,
      allowsLostWorktree: true,
      cli: { usage: 'stop [id]', description: 'stop a mission; its changes stay', group: 'Steer it' },
      palette: {
        id: 'stopMission',
        title: 'Stop Mission',
        icon: 'debug-stop',
        when: `${WHEN.hasWorkLeft} && longhaul.state != stopped`,
        quiet: true,
      },
    },
  ),
];
