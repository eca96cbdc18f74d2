import * as vscode from 'vscode';

const PREFIX = 'draft ';

/** Stores text that the owner has typed but not yet sent, so that it survives Escape, an error and a reload. */
export class Drafts implements vscode.Disposable {
  private readonly released = new vscode.EventEmitter<void>();
  /** Fires when a command has finished with a draft, whether or not the text was sent. */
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

  /** Removes text that has been sent from a draft, and keeps any other paragraphs. */
  remove(name: string, sent: string): void {
    this.set(name, `\n\n${this.get(name)}\n\n`.replace(`\n\n${sent}\n\n`, '\n\n').trim());
  }

  /** Returns the names of the non-empty drafts that no command is using. */
  idle(): string[] {
    const names = this.memory.keys().flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
    return names.filter((name) => this.get(name) !== '' && !this.held.has(name));
  }

  /** Marks a draft as in use while `action` runs. */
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
