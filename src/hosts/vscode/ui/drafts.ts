import * as vscode from 'vscode';

const PREFIX = 'draft ';

/** What the owner has typed and Longhaul has not yet taken. It outlasts Escape, a refusal and a reload. */
export class Drafts implements vscode.Disposable {
  private readonly released = new vscode.EventEmitter<void>();
  /** A command has finished with a draft, whether or not the text was taken. */
  readonly onDidRelease = this.released.event;
  private readonly held = new Set<string>();

  constructor(private readonly memory: vscode.Memento) {}

  get(name: string): string {
    return this.memory.get(`${PREFIX}${name}`, '');
  }

  set(name: string, text: string): void {
    void this.memory.update(`${PREFIX}${name}`, text || undefined);
  }

  clear(name: string): void {
    this.set(name, '');
  }

  /** Adds a paragraph to a draft. */
  append(name: string, text: string): void {
    this.set(name, [this.get(name), text].filter(Boolean).join('\n\n'));
  }

  /** Takes out a text that has been sent, if it is the draft or was appended to it. Anything else is still unsent. */
  remove(name: string, sent: string): void {
    this.set(name, `\n\n${this.get(name)}\n\n`.replace(`\n\n${sent}\n\n`, '\n\n').trim());
  }

  /** The names of the drafts that no command is asking for or sending. */
  idle(): string[] {
    const names = this.memory.keys().flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    return names.filter((name) => this.get(name) !== '' && !this.held.has(name));
  }

  async hold<Result>(name: string, action: () => Promise<Result>): Promise<Result> {
    this.held.add(name);
    try {
      return await action();
    } finally {
      this.held.delete(name);
      this.released.fire();
    }
  }

  dispose(): void {
    this.released.dispose();
  }
}
