import { join, relative } from 'node:path';
import { missionFile } from '../../../core/agent-folder';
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
      const { sends } = choice;
      if (sends?.type !== 'approve' || !isUnguarded(mission)) return commandFor(choice, signal);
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
