import * as z from 'zod';

/** The work tree at one moment, as the id of a git tree. Leaves out `.agent/` and ignored files. */
export type Snapshot = string;

/** A rename is a deletion and an addition. A change of mode is a modification. */
export const FileChange = z.object({ path: z.string(), kind: z.enum(['added', 'modified', 'deleted']) });
export type FileChange = z.infer<typeof FileChange>;
