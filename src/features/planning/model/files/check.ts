import { labelOf, leadingCode, type Line } from '../../../../lib/read-markdown';
import { quote } from '../../../../lib/source-file';

/**
 * A parsed check: its command (absent for "none" or "manual"), or why it is unclear. `used` is the number of lines
 * below the label that belong to the check.
 */
export type ParsedCheck = { used: number } & ({ command?: string } | { unclear: string });

const NO_CHECK = /^(none|n\/a|manual|[-—–]|无)\.?$/i;
const SUCCESS_REMARK = /^[\s(]*((must |should )?(pass(es)?|succeeds?|exits? (with )?(code )?0))?[).。]*$/i;
const STARTS_AS_PROSE =
  /^([A-Z][a-z]+[,:]?(\s|$)|\p{Script=Han}|(that|the|an?|all|each|every|no|it|whether|run|verify|ensure|confirm|make sure|check|see|look|manually|visually|tbd|todo)(\s|$))/u;
const CONTINUES_AS_PROSE =
  /\s(should|must|passes|succeeds|exits|returns|prints|shows|loads|works|exists|renders|displays|contains|without|is|are|and then)(\s|$)|\s\([a-z][\w ,]*\)$|\s[—–→]\s|[a-z]{2}\.$|[，。（]/;

/**
 * Reads the command after a `Check:` label, from the same line or from the lines below. If the command might be
 * incomplete or might be prose, the result is `unclear`: a partial command is never returned.
 */
export function readCheck(label: Line, value: string, below: Line[]): ParsedCheck {
  if (value === '') return checkBelow(below);
  const [next] = below;
  if (!value.includes('`') && /(\\|&&|\|)$/.test(value.slice(-2))) {
    return { used: 0, unclear: 'goes on in the next line' };
  }
  const parsed = inlineCheck(value);
  if ('unclear' in parsed || !next) return parsed;
  const isMore =
    next.kind === 'fence' ||
    ((next.kind === 'text' || (next.kind === 'item' && next.depth > label.depth)) &&
      !labelOf(next.text) &&
      (value.includes('`') ? leadingCode(next.text)?.rest === '' : !isProse(next.text)));
  return isMore ? { used: 0, unclear: `is followed by what may be more of it, in line ${next.number}` } : parsed;
}

export function inlineCheck(value: string): ParsedCheck {
  if (NO_CHECK.test(value)) return { used: 0 };
  const span = leadingCode(value.replace(/^run:? (?=`)/i, ''));
  if (span?.code && span.rest.length < 40 && SUCCESS_REMARK.test(span.rest)) {
    return { used: 0, command: withoutPrompt(span.code) };
  }
  if (value.includes('`') || isProse(value)) return { used: 0, unclear: `is not just a command: ${quote(value)}` };
  return { used: 0, command: withoutPrompt(value) };
}

function checkBelow(below: Line[]): ParsedCheck {
  const start = below.findIndex(({ kind }) => kind !== 'blank');
  const first = below[start];
  if (first?.kind === 'fence') return fencedCheck(below, start);
  if (first?.kind !== 'text' && first?.kind !== 'item') return { used: 0, unclear: 'has no command' };
  const [next] = below.slice(start + 1);
  if (next?.kind === 'item' && first.kind === 'item' && next.depth >= first.depth) {
    return { used: 0, unclear: 'is a list' };
  }
  return { ...readCheck(first, first.text || '-', below.slice(start + 1)), used: start + 1 };
}

function fencedCheck(below: Line[], start: number): ParsedCheck {
  const end = below.findIndex(({ kind }, index) => index > start && kind === 'fence');
  const used = end < 0 ? below.length : end + 1;
  const code = below.slice(start + 1, end < 0 ? undefined : end).map(({ text }) => text);
  const command = code.join('\n');
  if (command.trim() === '') return { used, unclear: 'has no command' };
  if (!/^[`~]+\s*(|sh|bash|zsh|shell|console|text)$/i.test(below[start]?.text ?? '')) {
    return { used, unclear: 'is a code block in another language than the shell' };
  }
  if (code.length > 1 && command.startsWith('$ ')) return { used, unclear: 'mixes prompts or output with the command' };
  if (below.slice(used).find(({ kind }) => kind !== 'blank')?.kind === 'fence') {
    return { used, unclear: 'has two code blocks' };
  }
  return { used, command: withoutPrompt(command) };
}

function withoutPrompt(command: string): string {
  return command.replace(/^\$ +(?=\S)/, '');
}

function isProse(text: string): boolean {
  const unquoted = text.slice(0, 2000).replace(/"[^"]*"|'[^']*'/g, '""');
  return STARTS_AS_PROSE.test(unquoted) || CONTINUES_AS_PROSE.test(unquoted);
}
