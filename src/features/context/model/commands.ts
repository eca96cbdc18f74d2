import * as z from 'zod';
import { ownerCommand, WHEN } from '../../../core/command-declaration';
import { openSlice } from '../../../core/mission';
import { refuseDone } from '../../steering/model/refusals';

export const CONTEXT_COMMANDS = [
  ownerCommand(
    'compact',
    { now: z.boolean().optional() },
    {
      needsWorkLeft: true,
      cli: {
        usage: 'compact [id]',
        description: "compact Development's context when its slice has ended",
        group: 'When it struggles',
        examples: ['--now'],
        options: { now: 'before its next step instead' },
      },
      palette: {
        id: 'compactContext',
        title: 'Compact Context',
        icon: 'fold',
        check: refuseDone,
        awaits: 'compaction',
        ask: {
          now: ({ mission, t, given }) => {
            const slice = openSlice(mission);
            if (!slice || given === 'now' || given === 'boundary') return { value: given === 'now' };
            return {
              title: t('Compact Context'),
              placeHolder: t('Development is in the middle of {0}', slice.feature),
              choices: [
                { label: t('When This Slice Has Ended'), description: t('Nothing in progress is lost'), value: false },
                { label: t('Now'), description: t('Details of the work in progress may be lost'), value: true },
              ],
            };
          },
        },
      },
    },
  ),

  // Requests a context check.
  ownerCommand(
    'ask_questions',
    {},
    {
      needsWorkLeft: true,
      palette: {
        id: 'askThreeQuestions',
        title: 'Ask the Three Questions',
        icon: 'question',
        when: WHEN.hasWorkLeft,
        check: refuseDone,
        awaits: 'answers',
      },
    },
  ),
];
