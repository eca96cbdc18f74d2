import { describeFinding, openFindings } from '../../../core/findings';
import { findSlice, moveOf } from '../../../core/slices';
import { tell } from '../../../hosts/cli/output';
import { prompt } from '../../../hosts/cli/prompt';
import { commandFor, type QuestionDialogs, type Reply, showPatch } from '../../../hosts/cli/question-dialog';
import type { LineComment } from '../schema/review';
import { lineComment } from './commands';

export const REVIEW_DIALOGS: QuestionDialogs = {
  review: {
    async show({ mission, provider }, { slice }) {
      showPatch((await provider.patch(mission.id, moveOf(findSlice(mission, slice)))) || 'It changed no file.');
      for (const finding of openFindings(mission)) tell(`Acceptance: ${describeFinding(finding)}`);
      tell('Later slices follow the pattern of this one. You can edit its files before you answer.');
    },
    complete: (choice, _mission, signal) =>
      choice.sends?.type === 'reject'
        ? askForComments(choice.sends.undo ? 'reject' : 'revise', signal)
        : commandFor(choice, signal),
  },
};

async function askForComments(ruling: 'revise' | 'reject', signal: AbortSignal): Promise<Reply> {
  tell('One comment a line, as "src/cart.js:12 your words" or in words alone. An empty line sends them.');
  const [words, comments]: [string[], LineComment[]] = [[], []];
  for (let typed = await prompt('> ', signal); typed !== ''; typed = await prompt('> ', signal)) {
    if (typed === undefined) return undefined;
    // In pasted text, a comment continues until the next line that starts with `path:line`.
    for (const remark of typed.split(/\n(?=\S+:\d)/)) {
      const onLine = /^\S+:\d/.test(remark) ? lineComment(remark) : undefined;
      if (onLine) comments.push(onLine);
      else words.push(remark);
    }
  }
  return { type: 'review', ruling, text: words.join('\n'), comments };
}
