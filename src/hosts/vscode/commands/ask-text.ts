import * as vscode from 'vscode';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import type { Drafts } from '../ui/drafts';
import { plain } from '../ui/plain-text';

export interface TextRequest {
  /** The name of the draft that keeps the text until it has been used. */
  draft: string;
  title: string;
  prompt: string;
  placeHolder?: string;
  /** The value of an empty answer. Without it, an empty answer cancels. */
  fallback?: string;
}

/** Prompts for text, unless it is `given`, and passes it to `use`. If `use` fails, the text is kept as a draft. */
export function withText(
  drafts: Drafts,
  request: TextRequest,
  given: string | undefined,
  use: (text: string) => Promise<void>,
): Promise<void> {
  const { draft, fallback } = request;
  return drafts.hold(draft, async () => {
    const text = given ?? (await askFor(drafts, request));
    const answer = text?.trim() === '' ? fallback : text;
    if (text === undefined || answer === undefined) return;
    await use(answer);
    drafts.remove(draft, text);
  });
}

async function askFor(drafts: Drafts, { draft, title, prompt, placeHolder }: TextRequest): Promise<string | undefined> {
  // An input box has one line, but a draft from the dashboard may have several. They are kept if it is not edited.
  const earlier = drafts.get(draft);
  const value = earlier.replace(/\s*\n\s*/g, ' ');
  const meant = (typed: string): string => (typed === value ? earlier : typed);
  const typed = await vscode.window.showInputBox({
    title,
    prompt: plain(prompt, 1000),
    placeHolder,
    value,
    ignoreFocusOut: true,
    validateInput(text) {
      drafts.set(draft, meant(text));
      return text.length > MAX_MESSAGE_LENGTH
        ? vscode.l10n.t('This is too long. Put it in a file, and name that.')
        : undefined;
    },
  });
  if (typed === undefined) return undefined;
  drafts.set(draft, meant(typed));
  return meant(typed);
}
