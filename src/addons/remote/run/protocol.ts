import * as z from 'zod';
import { version } from '../../../../package.json';
import { WorkPlace } from '../../../core/events';
import { Machine } from '../schema/machine';

/** An executor's first line is this and its version. Both sides must have the same, since they share `Workspace`. */
export const GREETING = 'longhaul-executor ';
export const VERSION = version;

/** The requests of a link: `open` once, `now` for the clock, `hold` for a work tree's lock, and then each `call`. */
export type Request = 'open' | 'now' | 'hold' | 'call';

const MissionId = z.string().regex(/^[\w-][\w.-]*$/);

export const Opening = z.object({ silenceSeconds: z.number().positive() });
export const Opened = z.object({ repository: Machine.shape.repository });

export const Holding = z.object({ mission: MissionId, place: WorkPlace.optional() });
export type Holding = z.infer<typeof Holding>;

/** A method of this workspace or, with none, of `Folder`. The arguments are packed, and so is the result. */
export const Call = z.object({
  workspace: z
    .object({ mission: MissionId.optional(), place: WorkPlace.optional(), quotaBytes: z.number().optional() })
    .optional(),
  method: z.string(),
  args: z.unknown(),
});
export type Call = z.infer<typeof Call>;

/** The codes of errors. `busy` is worth another attempt. The data of a `fault` is its system error's code. */
export const FAILURE = { refusal: 1, fault: 2, busy: 3 };
