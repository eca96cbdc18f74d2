import * as vscode from 'vscode';
import { OWNER_COMMANDS, parseCommand } from '../../../app/commands';
import type { ChoicePrompt, PaletteForm } from '../../../core/command-declaration';
import type { Longhaul } from '../longhaul';
import { plain } from '../ui/plain-text';
import { withText } from './ask-text';
import type { EditorCommand } from './editor-command';
import { request, sendAndShow } from './send';

type Args = Record<string, unknown>;

/** An editor command, with its id, for each palette form of each owner's command. */
export const DECLARED_COMMANDS = OWNER_COMMANDS.flatMap(({ type, palette = [] }) =>
  [palette].flat().map((form): [string, EditorCommand] => {
    const { id, title, icon, when } = form;
    return [id, { title, icon, when, run: (longhaul, given) => runForm(longhaul, type, form, given) }];
  }),
);

async function runForm(longhaul: Longhaul, type: string, form: PaletteForm<Args>, given: unknown): Promise<void> {
  const { t } = vscode.l10n;
  const view = await longhaul.follower.current();
  form.check?.(view.mission, t);
  const asks = Object.entries(form.ask ?? {});

  // This recurses, rather than loops, because a typed text is kept as a draft until the command has been sent.
  const askFrom = async (index: number, args: Args): Promise<void> => {
    const [name, ask] = asks[index] ?? [];
    if (!name || !ask) return send(args);
    const next = (value: unknown): Promise<void> => askFrom(index + 1, { ...args, [name]: value });
    const prompt = ask({ mission: view.mission, t, given, args });
    if ('prompt' in prompt) {
      const { title, draft = `${type} ${view.mission.id} ${name}` } = prompt;
      return withText(longhaul.drafts, { ...prompt, title: plain(title), draft }, prompt.given, next);
    }
    const chosen = await choose(prompt);
    if (chosen) await next(chosen.value);
  };

  const send = async (args: Args): Promise<void> => {
    const command = parseCommand({ ...args, type });
    if (form.awaits) await request(longhaul, view, command, form.awaits);
    else if (form.quiet) await longhaul.control.send(view, command);
    else await sendAndShow(longhaul, view, command);
  };

  await askFrom(0, { ...form.fixed });
}

/** Asks the owner to choose, unless the value is known already. Returns undefined if they cancel. */
export async function choose<Value>(
  prompt: { value: Value } | ChoicePrompt<Value>,
): Promise<{ value: Value } | undefined> {
  if ('value' in prompt) return prompt;
  const { title, placeHolder, choices } = prompt;
  return vscode.window.showQuickPick(
    choices.map(({ label, description, value }) => ({
      label: plain(label),
      description: description && plain(description),
      value,
    })),
    { title: plain(title), placeHolder: placeHolder && plain(placeHolder), matchOnDescription: true },
  );
}
