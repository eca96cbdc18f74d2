import type { Token } from './tokens';

/** The words that go on with the statement before them. */
export const CONTINUES = /^(else|elif|catch|except|finally)$/;

export const opens = (token?: Token): boolean => token?.kind === 'mark' && /^[([{]$/.test(token.text);
export const closes = (token?: Token): boolean => token?.kind === 'mark' && /^[)\]}]$/.test(token.text);

/** Python's indentation as braces and semicolons of no width. */
export function withBraces(tokens: Token[]): Token[] {
  const all: Token[] = [];
  const indents = [0];
  let [open, first, isInline] = [0, '', false];
  for (const [index, token] of tokens.entries()) {
    const add = (text: string): void => {
      const end = all.at(-1)?.to ?? 0;
      all.push({ kind: 'mark', text, line: token.line, from: end, to: end });
    };
    if (open === 0 && token.indent !== undefined) {
      if (isInline) add('}');
      if (all.at(-1)?.text === '{' && !isInline) indents.push(Math.max(token.indent, (indents.at(-1) ?? 0) + 1));
      for (; token.indent < (indents.at(-1) ?? 0); indents.pop()) add('}');
      if (first !== '@' && !CONTINUES.test(token.text)) add(';');
      [first, isInline] = [token.text, false];
    }
    open = Math.max(open + (opens(token) ? 1 : closes(token) ? -1 : 0), 0);
    const next = tokens[index + 1];
    const isCompound = /^(if|elif|else|for|while|with|try|except|finally|def|class|async)$/.test(first);
    if (token.text === ':' && open === 0 && !isInline && (isCompound || next?.indent !== undefined)) {
      add('{');
      isInline = next?.indent === undefined;
    } else all.push(token);
  }
  return all;
}
