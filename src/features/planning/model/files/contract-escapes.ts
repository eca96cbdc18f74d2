import { lineOf, linesOf } from '../../../../lib/read-markdown';
import { fieldIn } from './assertion-fields';
import { proseCandidate } from './contract-candidates';

/**
 * Escapes a description written by a model, so that none of its lines is parsed as a heading, a label or a check. Code
 * blocks are left unchanged.
 */
export function escapeDescription(description: string): string {
  let isBalanced = true;
  const lines = linesOf(description.replace(/\r\n?/g, '\n').trim(), () => (isBalanced = false));
  return lines
    .map(({ kind, raw }) => {
      if (isBalanced && (kind === 'fence' || kind === 'code')) return raw;
      const text = escapeInline(raw);
      return isStructure(text) ? `\\${text}` : text;
    })
    .join('\n');
}

export function unescapeLine(raw: string): string {
  return unescapeInline(raw.startsWith('\\') && isStructure(raw) ? raw.slice(1) : raw);
}

/** Rewrites `Check:` as `Check\:`, which is not parsed as a label. Rendered Markdown hides the backslash. */
export function escapeInline(text: string): string {
  return text.replace(/(Check[*_]{0,2}\\*)([:：])/g, '$1\\$2');
}

export function unescapeInline(text: string): string {
  return text.replace(/(Check[*_]{0,2}\\*)\\([:：])/g, '$1$2');
}

function isStructure(raw: string): boolean {
  const line = lineOf(raw.replace(/^\\+/, ''), 0);
  if (line.kind !== 'text' && line.kind !== 'item') return line.kind !== 'blank';
  const candidate = proseCandidate(0, { ...line, text: line.text.replaceAll('~~', '') });
  return fieldIn(line) !== undefined || candidate?.id !== undefined || candidate?.form === 'paragraph';
}
