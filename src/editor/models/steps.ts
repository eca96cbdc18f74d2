import * as vscode from 'vscode';

/** What a step gives when the owner presses its back button. Undefined means that they have left. */
export const BACK = Symbol('back');
export type Answer<Value> = Value | typeof BACK | undefined;

export interface Choice<Value> extends vscode.QuickPickItem {
  value?: Value;
  isCurrent?: boolean;
}

export function separator(label: string): Choice<never> {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

interface Picking<Value> {
  title: string;
  placeholder: string;
  choices: Choice<Value>[];
  canGoBack?: boolean;
  /** One more choice, made of what has been typed. */
  typed?: (text: string) => Choice<Value> | undefined;
}

export function pick<Value>({ title, placeholder, choices, canGoBack, typed }: Picking<Value>): Promise<Answer<Value>> {
  const box = Object.assign(vscode.window.createQuickPick<Choice<Value>>(), {
    placeholder,
    items: choices,
    matchOnDescription: true,
  });
  const current = choices.find(({ isCurrent }) => isCurrent);
  if (current) box.activeItems = [current];
  if (typed) {
    box.onDidChangeValue((text) => {
      const more = typed(text.trim());
      box.items = more ? [...choices, more] : choices;
    });
  }
  return show(box, title, canGoBack, (answer) =>
    box.onDidAccept(() => box.selectedItems[0] && answer(box.selectedItems[0].value)),
  );
}

interface Asking extends Partial<Pick<vscode.InputBox, 'prompt' | 'placeholder' | 'value' | 'password'>> {
  title: string;
  problemWith: (text: string) => string | undefined;
  /** A button that acts at once, and empties the box. */
  clear?: { tooltip: string; run(): Promise<void> };
}

export function ask({ title, problemWith, clear, value = '', ...look }: Asking): Promise<Answer<string>> {
  const box = Object.assign(vscode.window.createInputBox(), { ...look, value });
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  if (clear) box.buttons = [{ iconPath: new vscode.ThemeIcon('trash'), tooltip: clear.tooltip }];
  box.onDidTriggerButton(async (button) => {
    if (button === vscode.QuickInputButtons.Back) return;
    await clear?.run();
    Object.assign(box, { value: '', buttons: [vscode.QuickInputButtons.Back] });
  });
  return show(box, title, true, (answer) =>
    box.onDidAccept(() => {
      const text = box.value.trim();
      box.validationMessage = problemWith(text);
      if (!box.validationMessage) answer(text);
    }),
  );
}

/** Shows that work goes on. Leaving, or going back, cancels it. */
export async function busy<Value>(
  title: string,
  placeholder: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Answer<Value>> {
  const box = Object.assign(vscode.window.createQuickPick(), { placeholder, busy: true });
  const left = new AbortController();
  try {
    return await Promise.race([show<Value>(box, title, true, () => undefined), work(left.signal)]);
  } finally {
    left.abort();
    box.dispose();
  }
}

function show<Value>(
  box: vscode.QuickPick<vscode.QuickPickItem> | vscode.InputBox,
  title: string,
  canGoBack: boolean | undefined,
  listen: (answer: (value: Value | undefined) => void) => unknown,
): Promise<Answer<Value>> {
  Object.assign(box, { title, ignoreFocusOut: true });
  if (canGoBack) box.buttons = [vscode.QuickInputButtons.Back, ...box.buttons];
  return new Promise<Answer<Value>>((resolve) => {
    listen(resolve);
    box.onDidTriggerButton((button) => button === vscode.QuickInputButtons.Back && resolve(BACK));
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}
