/** Replaces each mention of the folder `from`, but not of a sibling whose name begins alike. */
export function replacePath(text: string, from: string, to: string): string {
  const escaped = from.replace(/[^\w/]/g, '\\$&');
  return text.replace(new RegExp(`(?<![\\w.-])${escaped}(?![\\w.-])`, 'g'), () => to);
}

/** Replaces a folder's path, also as a Python string spells it on Windows, with doubled backslashes. */
export function replaceInSource(text: string, from: string, to: string): string {
  const doubled = (path: string): string => path.replaceAll('\\', '\\\\');
  const moved = replacePath(text, from, to);
  return from.includes('\\') ? replacePath(moved, doubled(from), doubled(to)) : moved;
}
