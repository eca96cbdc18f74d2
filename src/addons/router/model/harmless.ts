/** A zero-width space. Readers do not see it, but it stops services and bots from recognising a mention or command. */
const BREAK = '\u200b';

const CLOSING = /(clos|fi(?=x)|resolv|duplicat)(?=[^]{0,200}?(?:#\d|gh-\d|\/(?:issues|pull)\/\d))/gi;

/** Disables mentions, tags such as `<at>` or `<!here>`, and bot commands at the start of a line. */
export function harmlessText(text: string): string {
  return text.replace(/@(?=\S)|<(?=[a-z!/?@#])/gi, `$&${BREAK}`).replace(/^[ \t]*(?=[/!][a-z])/gim, `$&${BREAK}`);
}

/** Also disables GitHub's images and issue-closing keywords. Code blocks are included, because bots read them too. */
export function harmlessMarkdown(text: string): string {
  return harmlessText(text)
    .replace(/&(?=#?\w+;)|!(?=\[)/g, `$&${BREAK}`)
    .replace(CLOSING, `$&${BREAK}`);
}

export function harmlessForSlack(text: string): string {
  return harmlessText(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
