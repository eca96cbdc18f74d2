import type { Token } from '../../../../lib/source-tokens';
import { isDocPath } from '../../../proof/model/split/test-paths';

const MAX_CODE = 2000;

/** A line's code, texts and comments, each apart. */
export interface Line {
  code: string;
  strings: string;
  comment: string;
}

export function linesOf(tokens: Token[], count: number): Line[] {
  const lines = Array.from({ length: count }, () => ({ tokens: [] as Token[], comment: '' }));
  for (const token of tokens) {
    if (token.kind !== 'comment') lines[token.line - 1]?.tokens.push(token);
    else
      for (const [offset, part] of token.text.split('\n').entries()) {
        const line = lines[token.line - 1 + offset];
        if (line && line.comment.length < 1000) line.comment += `\n${part.slice(0, 1000)}`;
      }
  }
  return lines.map(({ tokens: own, comment }) => {
    const strings = own
      .filter((token) => token.kind === 'string')
      .map((token) => token.text)
      .join(' ')
      .slice(0, 1000);
    const code = codeOf(own);
    return { code, comment, strings: /\bLorem ipsum\b/.test(code) ? `${strings} lorem ipsum` : strings };
  });
}

/** In a language that is not read, a comment is known by its opening mark. */
export function plainLines(path: string, written: string[]): Line[] {
  const isProse = isDocPath(path) || /\.(txt|json|lock|csv|svg|map|patch|diff|po)$/.test(path);
  const isPage = /\.(html?|vue|svelte|astro|ejs|hbs|erb|php|json)$/.test(path);
  return written.map((line) => ({
    code: '',
    strings: isPage && !line.includes('placeholder') ? line : '',
    comment: (isProse ? /^(<!--.*|TODO:.*)/ : /(?:^|\s)((?:#|\/\/|\/\*|<!--|--).*)/).exec(line)?.[1] ?? '',
  }));
}

function codeOf(tokens: Token[]): string {
  let code = '';
  for (const token of tokens) {
    if (code.length > MAX_CODE) break;
    const isWord = token.kind === 'word' || token.kind === 'number';
    code += token.kind === 'string' ? '""' : isWord && /[\w$]/.test(code.at(-1) ?? '') ? ` ${token.text}` : token.text;
  }
  return code;
}
