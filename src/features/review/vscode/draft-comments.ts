import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { LineComment } from '../schema/review';

/** `snapshot` is the tree that the comment was written on. It is absent for a comment on the file on disk. */
const DraftComment = LineComment.extend({ id: z.string(), slice: z.string(), snapshot: z.string().optional() });
export type DraftComment = z.infer<typeof DraftComment>;

/** Stores the unsent line comments. It uses files, because VS Code saves its own workspace state only now and then. */
export class DraftComments implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly known = new Map<string, DraftComment[]>();

  constructor(private readonly folder: string) {}

  of(mission: string, slice?: string): DraftComment[] {
    const drafts = this.known.get(mission) ?? this.read(mission);
    this.known.set(mission, drafts);
    return drafts.filter((draft) => slice === undefined || draft.slice === slice);
  }

  add(mission: string, draft: Omit<DraftComment, 'id'>): void {
    this.write(mission, [...this.of(mission), { ...draft, id: randomUUID() }]);
  }

  reword(mission: string, id: string, text: string): void {
    this.write(
      mission,
      this.of(mission).map((draft) => (draft.id === id ? { ...draft, text } : draft)),
    );
  }

  remove(mission: string, ids: string[]): void {
    this.write(
      mission,
      this.of(mission).filter(({ id }) => !ids.includes(id)),
    );
  }

  dispose(): void {
    this.changed.dispose();
  }

  private read(mission: string): DraftComment[] {
    try {
      return DraftComment.array().parse(JSON.parse(readFileSync(this.fileOf(mission), 'utf8')));
    } catch {
      return [];
    }
  }

  private write(mission: string, drafts: DraftComment[]): void {
    const file = this.fileOf(mission);
    if (drafts.length === 0) rmSync(file, { force: true });
    else {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(`${file}.partial`, JSON.stringify(drafts));
      renameSync(`${file}.partial`, file);
    }
    this.known.set(mission, drafts);
    this.changed.fire();
  }

  private fileOf(mission: string): string {
    return join(this.folder, `${encodeURIComponent(mission)}.json`);
  }
}
