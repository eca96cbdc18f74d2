import * as z from 'zod';

/**
 * A comment on `line`, or on the range up to `endLine`, counted from 1 in the file as the slice left it. `code` is the
 * text of those lines.
 */
export const LineComment = z.object({
  path: z.string(),
  line: z.number().int().positive(),
  endLine: z.number().int().positive().optional(),
  text: z.string(),
  code: z.string().optional(),
});
export type LineComment = z.infer<typeof LineComment>;

/** The owner's review of a slice. `revise` keeps its work and asks for changes; `reject` rewinds to before it. */
export const Review = z.object({
  slice: z.string(),
  ruling: z.enum(['approve', 'revise', 'reject']),
  text: z.string(),
  comments: z.array(LineComment).max(500),
  /** What the owner changed in the slice's files by hand, as a patch. */
  edits: z.string(),
});
export type Review = z.infer<typeof Review>;

/** Lists the review's text and each of its line comments. */
export function remarksOf({ text, comments }: Review): string[] {
  return [...(text ? [text] : []), ...comments.map(describeComment)];
}

export function describeComment({ path, line, endLine, text, code }: LineComment): string {
  return `${path}:${line}${endLine ? `-${endLine}` : ''}${code?.trim() ? ` (${code.trim()})` : ''}: ${text}`;
}
