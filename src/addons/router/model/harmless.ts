/** A space of no width. People read past it, and neither a service nor a bot that scans the raw text does. */
const BREAK = '\u200b';

const CLOSING = /(clos|fi(?=x)|resolv|duplicat)(?=[^]{0,200}?(?:#\d|gh-\d|\/(?:issues|pull)\/\d))/gi;

/** Text that mentions nobody, holds no tag such as `<at>` or `<!here>`, and begins no line with a command. */
export function harmlessText(text: string): string {
  return text.replace(/@(?=\S)|<(?=[a-z!/?@#])/gi, `$&${BREAK}`).replace(/^[ \t]*(?=[/!][a-z])/gim, `$&${BREAK}`);
}

/** The same for GitHub, where it also loads no image and closes no issue. Code is no exception: bots read it too. */
export function harmlessMarkdown(text: string): string {
  return harmlessText(text)
    .replace(/&(?=#?\w+;)|!(?=\[)/g, `$&${BREAK}`)
    .replace(CLOSING, `$&${BREAK}`);
}

export function harmlessForSlack(text: string): string {
  return harmlessText(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
