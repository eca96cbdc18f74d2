import { isDocPath } from './split/test-paths';

/**
 * Whether every check passes without the change too, and the change is empty or has only docs. A change to docs alone is
 * taken as meant if an assertion states its kind.
 */
export function showsNoWork(changed: string[], assertions: { kind?: string; isKept: boolean }[]): boolean {
  if (assertions.length === 0 || !assertions.every(({ isKept }) => isKept)) return false;
  return changed.length === 0 || (changed.every(isDocPath) && assertions.every(({ kind }) => !kind));
}
