import * as vscode from 'vscode';

/** The result of a step whose Back button was pressed. Undefined means Escape, which cancels the whole dialog. */
export const BACK = Symbol('back');
export type Answer<Value> = Value | typeof BACK | undefined;
export type Exit = Answer<'accept'>;

interface Step {
  title: string;
  canGoBack?: boolean;
}

/** Shows a quick pick or input box until it closes, and disposes of it. Its values can still be read afterwards. */
export function showStep<Item extends vscode.QuickPickItem>(
  box: vscode.QuickPick<Item> | vscode.InputBox,
  { title, canGoBack = true }: Step,
  mayAccept: () => boolean = () => true,
): Promise<Exit> {
  Object.assign(box, { title, ignoreFocusOut: true });
  if (canGoBack) box.buttons = [vscode.QuickInputButtons.Back, ...box.buttons];
  return new Promise<Exit>((resolve) => {
    box.onDidAccept(() => mayAccept() && resolve('accept'));
    box.onDidTriggerButton((button) => button === vscode.QuickInputButtons.Back && resolve(BACK));
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}

export interface Row extends vscode.QuickPickItem {
  /** Highlights this row when the list opens. */
  isCurrent?: boolean;
}

export interface Choice<Value> extends Row {
  value?: Value;
}

export function separator(label = ''): Choice<never> {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

interface Picking<Item> extends Step {
  placeholder?: string;
  choices: Item[];
  /** Builds an extra choice from the typed text. */
  typed?: (text: string) => Item | undefined;
}

export async function pickRow<Item extends Row>(picking: Picking<Item>): Promise<Answer<Item>> {
  const { placeholder, choices, typed } = picking;
  const box = Object.assign(vscode.window.createQuickPick<Item>(), {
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
  const picked = (): Item | undefined => box.selectedItems[0] ?? box.activeItems[0];
  const exit = await showStep(box, picking, () => picked() !== undefined);
  return exit === 'accept' ? picked() : exit;
}

export async function pick<Value>(picking: Picking<Choice<Value>>): Promise<Answer<Value>> {
  const row = await pickRow(picking);
  return typeof row === 'object' ? row.value : row;
}

interface Asking extends Partial<Pick<vscode.InputBox, 'prompt' | 'placeholder' | 'value' | 'password'>> {
  title: string;
  problemWith?: (text: string) => string | undefined;
  /** Receives the typed text, if it is valid, however the box is closed. */
  keep?: (text: string) => void;
  /** Adds a button that runs at once and empties the box. */
  clear?: { tooltip: string; run(): Promise<void> };
}

export async function ask({ title, problemWith, keep, clear, value = '', ...look }: Asking): Promise<Answer<string>> {
  const box = Object.assign(vscode.window.createInputBox(), { ...look, value });
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  if (clear) box.buttons = [{ iconPath: new vscode.ThemeIcon('trash'), tooltip: clear.tooltip }];
  box.onDidTriggerButton(async (button) => {
    if (button === vscode.QuickInputButtons.Back) return;
    await clear?.run();
    Object.assign(box, { value: '', buttons: [vscode.QuickInputButtons.Back] });
  });
  const exit = await showStep(box, { title }, () => !(box.validationMessage = problemWith?.(box.value.trim())));
  const text = box.value.trim();
  if (!problemWith?.(text)) keep?.(text);
  return exit === 'accept' ? text : exit;
}

/** Shows a busy indicator while `work` runs. Escape or Back cancels the work. */
export async function busy<Value>(
  title: string,
  placeholder: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Answer<Value>> {
  const box = Object.assign(vscode.window.createQuickPick(), { placeholder, busy: true });
  const left = new AbortController();
  try {
    const leaving = showStep(box, { title }, () => false).then((exit) => (exit === BACK ? BACK : undefined));
    return await Promise.race([leaving, work(left.signal)]);
  } finally {
    left.abort();
    box.dispose();
  }
}
