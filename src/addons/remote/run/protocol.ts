import * as z from 'zod';
import { version } from '../../../../package.json';
import { WorkPlace } from '../../../core/events';
import { Machine } from '../schema/machine';

/**
 * The methods of `Workspace` and `RepositoryOperations` are the protocol. Raise this when one of them changes its name,
 * arguments or result, since builds between two releases share the package's version.
 */
const REVISION = 4;

/** An executor first prints `GREETING` and its `VERSION`. A runner refuses any version other than its own. */
export const GREETING = 'longhaul-executor ';
export const VERSION = `${version}+protocol.${REVISION}`;

/** The RPC methods: `open` comes first, `now` reads the clock, `hold` locks a work tree, and `call` runs a method. */
export type Request = 'open' | 'now' | 'hold' | 'call';

const MissionId = z.string().regex(/^[\w-][\w.-]*$/);

export const Opening = z.object({ silenceSeconds: z.number().positive() });
export const Opened = z.object({ repository: Machine.shape.repository });

export const Holding = z.object({ mission: MissionId, place: WorkPlace.optional() });
export type Holding = z.infer<typeof Holding>;

/** A call of a method of `workspace`, or of `RepositoryOperations` if that is absent. Arguments and result are encoded by `pack`. */
export const Call = z.object({
  workspace: z
    .object({ mission: MissionId.optional(), place: WorkPlace.optional(), quotaBytes: z.number().optional() })
    .optional(),
  method: z.string(),
  args: z.unknown(),
});
export type Call = z.infer<typeof Call>;

/** RPC error codes. `refusal` is a UserError, `busy` can be retried, and a `fault` carries a system error code. */
export const FAILURE = { refusal: 1, fault: 2, busy: 3 };
