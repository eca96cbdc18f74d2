import * as z from 'zod';
import type { Assertion } from '../../../core/plan';
import type { Problem } from '../../../lib/source-file';

/** A host's request that the CLI parse a mission's plan or, with no mission given, the project's own files. */
export const ReadingRequest = z.object({
  mission: z.string().optional(),
  /** Unsaved texts to use in place of the files on disk, by path relative to the folder that contains `.agent/`. */
  typed: z.record(z.string(), z.string()),
});
export type ReadingRequest = z.infer<typeof ReadingRequest>;

export interface Reading {
  problems: Problem[];
  assertions: (Assertion & { line: number })[];
}

export interface PlanDocument {
  /** The folder that contains `.agent/`. */
  root: string;
  /** Relative to `root`, with forward slashes. */
  path: string;
  mission?: string;
}

const PLAN_DOCUMENT_PATH =
  /^(.*[\\/])(\.agent[\\/](?:(?:services|config)\.yaml|missions[\\/]([^\\/]+)[\\/](?:GOAL\.md|validation-contract\.md|features\.json)))$/s;

/** Identifies a plan file or settings file by its path. Undefined for any other file. */
export function planDocumentAt(file: string): PlanDocument | undefined {
  const [, root, path, mission] = PLAN_DOCUMENT_PATH.exec(file) ?? [];
  return root && path ? { root, path: path.replaceAll('\\', '/'), mission } : undefined;
}

/** Compares assertions by content. A verdict applies to the approved text, not to another text with the same id. */
export function isSameAssertion(a: Assertion, b: Assertion): boolean {
  return (['title', 'description', 'surface', 'kind', 'tool', 'evidence', 'check'] as const).every(
    (key) => a[key] === b[key],
  );
}
