import type * as vscode from 'vscode';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import type { ReviewThreads } from './threads';

/** The buttons of a comment box pass its thread and its text. */
export function addComment({ threads }: Longhaul, reply: unknown): Promise<void> {
  return threads.add(reply as vscode.CommentReply);
}

export function changeComment(
  how: Parameters<ReviewThreads['change']>[1],
): (longhaul: Longhaul, comment: unknown) => void {
  return ({ threads }, comment) => threads.change(comment, how);
}
