import { inEditorWords } from '../../../app/editor-wording';
import { oneLine } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';

/**
 * Makes untrusted text safe to show on one line. Messages, prompts and quick picks would render `[a](command:b)` as a
 * link and `$(name)` as an icon, so a zero-width space is inserted into each.
 */
export function plain(text: string, max = 500): string {
  return oneLine(printable(oneLine(inEditorWords(text))), max).replace(/([\]$])\(/g, '$1\u200b(');
}

/** Builds a plain-text tooltip. VS Code renders no links or icons in one, so nothing is escaped. */
export function tooltip(...paragraphs: (string | undefined)[]): string {
  const text = printable(inEditorWords(paragraphs.filter(Boolean).join('\n\n')));
  return text.length > 1500 ? `${text.slice(0, 1500)}…` : text;
}
