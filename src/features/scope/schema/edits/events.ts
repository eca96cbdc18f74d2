import * as z from 'zod';
import { event, REWRITE } from '../../../../core/event';
import { Actor } from '../../../../core/evidence';
import { FileVersion } from '../../../../core/snapshot';

export const EDIT_EVENTS = [
  /** Development has read this version of a file, or has been shown a diff that leads to it. */
  event('file_seen', FileVersion.shape),
  /**
   * These versions were replaced or removed, and hold content that exists nowhere else. `home` means that they belong
   * in the owner's folder rather than in the mission's worktree.
   */
  event('files_backed_up', {
    by: z.enum([...Actor.options, 'owner']),
    files: z.array(FileVersion),
    home: z.boolean().optional(),
    /** The versions were probably written by an earlier command, and not by a person. */
    doubtful: z.boolean().optional(),
  }),
  /** Starts a rewrite of files, which `rewrite_finished` ends. */
  event('backups_restored', { home: z.boolean(), ...REWRITE }),
  /**
   * The branch of the owner's folder, and the size of its reflog. With `paused`, the mission paused because of this
   * branch. Otherwise it works there.
   */
  event('branch_seen', { branch: z.string().nullable(), logged: z.number(), paused: z.boolean().optional() }),
] as const;
