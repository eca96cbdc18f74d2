import * as z from 'zod';

/** The work tree at one moment, as the id of a git tree. Leaves out `.agent/` and ignored files. */
export type Snapshot = string;

/** A rename is a deletion and an addition. A change of mode is a modification. */
export const FileChange = z.object({ path: z.string(), kind: z.enum(['added', 'modified', 'deleted']) });
export type FileChange = z.infer<typeof FileChange>;

/** One file's mode and content in the snapshot store, as `<git mode> <blob id>`. */
export type Version = string;

/** The id that git gives the content of an empty file. */
export const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** A missing `version` means that the file does not exist. */
export const FileVersion = z.object({ path: z.string(), version: z.string().optional() });
export type FileVersion = z.infer<typeof FileVersion>;

/** One file's change from one version to another. A missing version means that there is no such file. */
export const Edit = z.object({ path: z.string(), before: z.string().optional(), after: z.string().optional() });
export type Edit = z.infer<typeof Edit>;

/** A change of files that the owner asked for: `paths` go from the tree `before` to the tree `after`. */
export interface Rewrite {
  before: Snapshot;
  after: Snapshot;
  paths: string[];
}

/** The git name of the starting files in a clean checkout. It is no branch or tag, since a build may list those. */
export const BASE_REF = 'longhaul/base';
