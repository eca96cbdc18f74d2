import { inEditorWords } from '../../app/editor-wording';
import { withoutColour } from '../../lib/decode-text';
import { excerpt, oneLine } from '../../lib/text';
import { printable } from '../../lib/write-markdown';

/** Words of a model or a file, on one line and without control characters. */
export function shownLine(text: string, max = 300): string {
  return printable(oneLine(inEditorWords(text.slice(0, max * 4)), max));
}

/** The same with its lines kept. A long one loses its middle. */
export function shownText(text: string, max: number): string {
  return printable(withoutColour(excerpt(text, max, () => '[…]')));
}
