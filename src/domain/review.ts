import * as z from 'zod';

/** A remark on a line, counted from 1 in the file as the slice left it. `code` is what that line says. */
export const LineComment = z.object({
  path: z.string(),
  line: z.number().int().positive(),
  text: z.string(),
  code: z.string().optional(),
});
export type LineComment = z.infer<typeof LineComment>;

/** The owner's word on a slice. `revise` keeps its work and asks for changes; `reject` rewinds to before it. */
export const Review = z.object({
  slice: z.string(),
  ruling: z.enum(['approve', 'revise', 'reject']),
  text: z.string(),
  comments: z.array(LineComment).max(500),
  /** What the owner changed in the slice's files by hand, as a patch. */
  edits: z.string(),
});
export type Review = z.infer<typeof Review>;

/** Everything that the owner wrote, one remark an item. */
export function remarksOf({ text, comments }: Review): string[] {
  const onLines = comments.map(
    ({ path, line, text, code }) => `${path}:${line}${code?.trim() ? ` (${code.trim()})` : ''}: ${text}`,
  );
  return [...(text ? [text] : []), ...onLines];
}
