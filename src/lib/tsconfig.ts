import { parse } from 'jsonc-parser';
import * as z from 'zod';

const WithoutFiles = z.object({
  files: z.tuple([]).optional(),
  include: z.tuple([]).optional(),
  extends: z.unknown().optional(),
  references: z.array(z.unknown()).min(1),
});

/** Whether a tsconfig.json only refers to other projects. Without `-b`, tsc then checks no file and exits with 0. */
export function hasOnlyReferences(tsconfig: string): boolean {
  const { data } = WithoutFiles.safeParse(parse(tsconfig.replace(/^\uFEFF/, '')));
  if (!data) return false;
  // A list that is left out may be inherited.
  return (data.extends === undefined ? (data.files ?? data.include) : data.files && data.include) !== undefined;
}

/** Matches a call of tsc or vue-tsc that reads tsconfig.json and does not follow its references. */
export const PLAIN_TSC =
  /^(vue-)?tsc( +(--(noEmit|skipLibCheck|pretty|incremental)|(-p|--project) (\.\/?|(\.\/)?tsconfig\.json)))*$/;
