import type * as vscode from 'vscode';

/** What the owner has typed and Longhaul has not yet taken. It outlasts Escape, a refusal and a reload. */
export class Drafts {
  constructor(private readonly memory: vscode.Memento) {}

  get(name: string): string {
    return this.memory.get(`draft ${name}`, '');
  }

  set(name: string, text: string): void {
    void this.memory.update(`draft ${name}`, text || undefined);
  }

  clear(name: string): void {
    this.set(name, '');
  }
}
