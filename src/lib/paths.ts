import { escapeRegExp } from './text';

/** Returns the last part of a path with forward slashes. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Returns the folder of a relative path with forward slashes. The root is ''. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Replaces each mention of the folder `from`, but not of a sibling whose name begins alike. */
export function replacePath(text: string, from: string, to: string): string {
  return text.replace(new RegExp(`(?<![\\w.-])${escapeRegExp(from)}(?![\\w.-])`, 'g'), () => to);
}
