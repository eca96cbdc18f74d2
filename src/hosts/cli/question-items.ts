import type { QuestionItem } from '../../core/question-kind';
import { wholeSentences } from '../../lib/text';
import { printable } from '../../lib/write-markdown';
import { paintedPatch } from './output';

const MAX_REASON = 2000;

/** Lists a question's items, each with Development's reason and its diff. Only a terminal gets colours. */
export function describeItems(items: QuestionItem[], isPainted = false): string {
  const indented = (text: string): string => text.replace(/^(?=.)/gm, '   ');
  const described = items.map(({ number, text, reason, diff }) =>
    [
      printable(`${number}. ${text}`),
      ...(reason ? [indented(printable(`Development said: ${wholeSentences(reason, MAX_REASON)}`))] : []),
      ...(diff ? [indented(isPainted ? paintedPatch(diff) : diff)] : []),
    ].join('\n'),
  );
  return described.join('\n\n');
}
