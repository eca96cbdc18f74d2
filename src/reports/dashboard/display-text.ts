import { inEditorWords } from '../../app/editor-wording';
import { withoutColour } from '../../lib/decode-text';
import { excerpt, oneLine } from '../../lib/text';
import { printable } from '../../lib/write-markdown';

/** Prepares untrusted text, from a model or a file, for display on one line without control characters. */
export function displayLine(text: string, max = 300): string {
  return printable(oneLine(inEditorWords(text.slice(0, max * 4)), max));
}

/** Prepares untrusted text for display, keeping its line breaks. Text longer than `max` is cut in the middle. */
export function displayText(text: string, max: number): string {
  return printable(withoutColour(excerpt(text, max, () => '[…]')));
}
