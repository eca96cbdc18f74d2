import * as z from 'zod';
import { event, REWRITE } from '../../../../core/event';
import { Actor } from '../../../../core/evidence';
import { FileVersion } from '../../../../core/snapshot';

export const EDIT_EVENTS = [
  /** Development has read this version of a file, or has been shown how it differs from the one that it knew. */
  event('file_seen', FileVersion.shape),
  /** These versions were replaced or removed, with something in them that is now nowhere else. `home`: they belong in the owner's folder. */
  event('files_backed_up', {
    by: z.enum([...Actor.options, 'owner']),
    files: z.array(FileVersion),
    home: z.boolean().optional(),
    /** They were probably written by an earlier command, and not by a person. */
    doubtful: z.boolean().optional(),
  }),
  /** Its outcome is `rewrite_finished`. */
  event('backups_restored', { home: z.boolean(), ...REWRITE }),
  /** The branch of the owner's folder, and the size of its reflog. The mission works there unless it has `paused` for it. */
  event('branch_seen', { branch: z.string().nullable(), logged: z.number(), paused: z.boolean().optional() }),
] as const;
