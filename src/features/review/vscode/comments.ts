import type * as vscode from 'vscode';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import type { ReviewThreads } from './threads';

/** VS Code passes a `CommentReply`, with the thread and the text, to the buttons of a comment box. */
export function addComment({ threads }: Longhaul, reply: unknown): Promise<void> {
  return threads.add(reply as vscode.CommentReply);
}

export function changeComment(
  how: Parameters<ReviewThreads['change']>[1],
): (longhaul: Longhaul, comment: unknown) => void {
  return ({ threads }, comment) => threads.change(comment, how);
}
