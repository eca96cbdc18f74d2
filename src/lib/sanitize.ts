/** A zero-width space. Readers do not see it, but it stops services and bots from recognising a mention or command. */
const ZERO_WIDTH_SPACE = '\u200b';

const CLOSING_KEYWORD = /(clos|fi(?=x)|resolv|duplicat)(?=[^]{0,200}?(?:#\d|gh-\d|\/(?:issues|pull)\/\d))/gi;

/** Disables mentions, tags such as `<at>` or `<!here>`, and bot commands at the start of a line. */
export function sanitizeText(text: string): string {
  return text
    .replace(/@(?=\S)|<(?=[a-z!/?@#])/gi, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/^[ \t]*(?=[/!][a-z])/gim, `$&${ZERO_WIDTH_SPACE}`);
}

/** Also disables GitHub's images and issue-closing keywords. Code blocks are included, because bots read them too. */
export function sanitizeMarkdown(text: string): string {
  return sanitizeText(text)
    .replace(/&(?=#?\w+;)|!(?=\[)/g, `$&${ZERO_WIDTH_SPACE}`)
    .replace(CLOSING_KEYWORD, `$&${ZERO_WIDTH_SPACE}`);
}

export function sanitizeForSlack(text: string): string {
  return sanitizeText(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
