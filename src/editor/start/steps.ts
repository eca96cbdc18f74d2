import * as vscode from 'vscode';

/** How a step was left: with Enter, with the Back button, or with Escape, which ends them all. */
export type Exit = 'accept' | 'back' | 'escape';

/** Shows a quick pick or an input box until it is left, and disposes of it. What it held can still be read. */
export async function showStep<Item extends vscode.QuickPickItem>(
  input: vscode.QuickPick<Item> | vscode.InputBox,
  title: string,
  mayAccept: () => boolean = () => true,
): Promise<Exit> {
  Object.assign(input, { title, ignoreFocusOut: true, buttons: [vscode.QuickInputButtons.Back] });
  const exit = await new Promise<Exit>((resolve) => {
    input.onDidAccept(() => mayAccept() && resolve('accept'));
    input.onDidTriggerButton(() => resolve('back'));
    input.onDidHide(() => resolve('escape'));
    input.show();
  });
  input.dispose();
  return exit;
}

export async function pickOne<Item extends vscode.QuickPickItem>(
  title: string,
  placeholder: string,
  items: Item[],
  active = items[0],
): Promise<Item | Exclude<Exit, 'accept'>> {
  const pick = vscode.window.createQuickPick<Item>();
  Object.assign(pick, { placeholder, items, activeItems: active ? [active] : [] });
  const picked = (): Item | undefined => pick.selectedItems[0] ?? pick.activeItems[0];
  const exit = await showStep(pick, title, () => picked() !== undefined);
  return exit === 'accept' ? (picked() ?? 'back') : exit;
}

interface TextStep {
  title: string;
  prompt: string;
  value: string;
  problemWith?: (text: string) => string | undefined;
}

/** However it is left, it gives what was typed, unless there is a problem with that. */
export async function typeText({ title, problemWith, ...shown }: TextStep): Promise<{ exit: Exit; text?: string }> {
  const box = Object.assign(vscode.window.createInputBox(), shown);
  const problem = (): string | undefined => problemWith?.(box.value.trim());
  box.onDidChangeValue(() => (box.validationMessage = problem()));
  const exit = await showStep(box, title, () => !problem());
  return { exit, text: problem() ? undefined : box.value.trim() };
}
