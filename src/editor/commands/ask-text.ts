import * as vscode from 'vscode';
import { MAX_MESSAGE_LENGTH } from '../../domain/owner-command';
import type { Drafts } from '../drafts';
import { plain } from '../plain-text';

export interface TextRequest {
  /** The name under which the text is kept until it has been used. */
  draft: string;
  title: string;
  prompt: string;
  placeHolder?: string;
  /** What an empty answer means. Without it, that is no answer. */
  fallback?: string;
}

/** Asks for a line of text, unless it is `given`, and hands it to `use`. If that fails, the next asking offers it again. */
export async function withText(
  drafts: Drafts,
  { draft, title, prompt, placeHolder, fallback }: TextRequest,
  given: string | undefined,
  use: (text: string) => Promise<void>,
): Promise<void> {
  const text =
    given ??
    (await vscode.window.showInputBox({
      title,
      prompt: plain(prompt, 1000),
      placeHolder,
      value: drafts.get(draft),
      ignoreFocusOut: true,
      validateInput(value) {
        drafts.set(draft, value);
        return value.length > MAX_MESSAGE_LENGTH
          ? vscode.l10n.t('This is too long. Put it in a file, and name that.')
          : undefined;
      },
    }));
  const answer = text?.trim() === '' ? fallback : text;
  if (answer === undefined) return;
  await use(answer);
  drafts.clear(draft);
}
