import { prompt } from '../../../hosts/cli/prompt';
import { commandFor, type QuestionDialogs, type Reply } from '../../../hosts/cli/question-dialog';
import { oneLine } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';
import type { NumberedObjection } from '../schema/questions';

export const VALIDATION_DIALOGS: QuestionDialogs = {
  objections: {
    complete: (choice, { validation: { objections } }, signal) =>
      choice.terminalLabel === 'some' ? askEach(objections?.failures ?? [], signal) : commandFor(choice, signal),
  },
};

async function askEach(failures: NumberedObjection[], signal: AbortSignal): Promise<Reply> {
  const accept: number[] = [];
  for (const { item, subject } of failures) {
    let typed: string | undefined = '';
    while (typed !== undefined && !/^(y|yes|n|no)$/i.test(typed))
      typed = await prompt(`Accept ${item}, ${printable(oneLine(subject, 80))}? [y]es, [n]o: `, signal);
    if (typed === undefined) return undefined;
    if (/^y/i.test(typed)) accept.push(item);
  }
  if (accept.length === failures.length) return { type: 'approve' };
  const text = await prompt('Why not the others? ', signal);
  return text === undefined ? undefined : { type: 'reject', text: text || 'Fix them.', accept };
}
