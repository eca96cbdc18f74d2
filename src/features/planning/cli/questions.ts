import { join, relative } from 'node:path';
import { missionFile } from '../../../core/agent-folder';
import { BUDGET_EXAMPLES, readLimit } from '../../../core/spending/limits';
import { tell } from '../../../hosts/cli/output';
import { planText } from '../../../hosts/cli/plan-text';
import { prompt } from '../../../hosts/cli/prompt';
import { commandFor, type QuestionDialogs } from '../../../hosts/cli/question-dialog';
import { isUnguarded } from '../model/questions';

export const PLANNING_DIALOGS: QuestionDialogs = {
  plan: {
    show({ mission, provider }) {
      const path = join(provider.repository.root, missionFile(mission.id, ''));
      const folder = provider.link ? `${path} on ${provider.link.name}` : relative(process.cwd(), path);
      tell(`\n${planText(mission)}\n\nYou can edit the plan in ${folder} before you approve.`);
    },
    async complete(choice, mission, signal) {
      let { sends } = choice;
      if (sends?.type !== 'approve') return commandFor(choice, signal);
      if (choice.asksMaxCost) {
        const maxCost = readLimit(
          'maxCost',
          (await prompt('Approve, and pause at how many US dollars? ', signal)) ?? '',
        );
        if (maxCost === undefined) return void tell(`Give an amount above 0, such as ${BUDGET_EXAMPLES.maxCost}.`);
        sends = { ...sends, options: { maxCost } };
      }
      if (!isUnguarded(mission)) return sends;
      const typed = await prompt(
        'There is no sandbox. Ask you before each command outside the safe list? [y/N] ',
        signal,
      );
      if (typed === undefined) return undefined;
      return /^y/i.test(typed) ? { ...sends, options: { ...sends.options, askCommands: true } } : sends;
    },
  },
  clarification: {
    async ask(signal) {
      const text = await prompt('Your answer, or Enter to agree: ', signal);
      if (text === undefined) return { type: 'pause' };
      return text ? { type: 'reject', text } : { type: 'approve' };
    },
  },
};
