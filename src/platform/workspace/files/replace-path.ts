import { replacePath } from '../../../lib/paths';

/** Replaces a folder's path, also as a Python string spells it on Windows, with doubled backslashes. */
export function replaceInSource(text: string, from: string, to: string): string {
  const doubled = (path: string): string => path.replaceAll('\\', '\\\\');
  const moved = replacePath(text, from, to);
  return from.includes('\\') ? replacePath(moved, doubled(from), doubled(to)) : moved;
}
