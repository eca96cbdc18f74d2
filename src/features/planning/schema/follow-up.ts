import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { Attachment } from '../../../core/image';
import { Assertion } from '../../../core/plan';
import { NoteKind } from '../../notes/schema/events';

const texts = z.array(z.string());

/** What a follow-up takes over from the finished mission `id`, which includes what that mission took over itself. */
export const Inheritance = z.object({
  id: z.string(),
  title: z.string(),
  /** The assertions that were proven, each of kind `keep`. */
  assertions: z.array(Assertion),
  notes: z.array(z.object({ role: Role, kind: NoteKind, text: z.string() })),
  /** The owner's messages and answers, oldest first. */
  said: texts,
  /** The owner's comments and hand edits in reviews, oldest first. */
  corrections: texts,
  /** The files of the slice that the owner approved as the example. */
  patternPaths: texts,
  /** The files that the earlier missions changed. */
  changedPaths: texts.optional(),
  /** The tests that the owner allowed to go on failing. */
  excludedTests: texts,
  images: z.array(Attachment),
});
export type Inheritance = z.infer<typeof Inheritance>;
