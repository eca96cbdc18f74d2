import { inEditorWords } from '../../../app/editor-wording';
import { oneLine } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';

/**
 * Words of a model or a person, on one line. Messages, prompts and quick picks would make a link of `[a](command:b)`
 * and an icon of `$(name)`, so a space of no width is put into each.
 */
export function plain(text: string, max = 500): string {
  return oneLine(printable(oneLine(inEditorWords(text))), max).replace(/([\]$])\(/g, '$1\u200b(');
}

/** For a tooltip that is given as a string, which the editor shows as it is. */
export function tooltip(...paragraphs: (string | undefined)[]): string {
  const text = printable(inEditorWords(paragraphs.filter(Boolean).join('\n\n')));
  return text.length > 1500 ? `${text.slice(0, 1500)}…` : text;
}
