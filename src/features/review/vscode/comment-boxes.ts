import * as vscode from 'vscode';
import * as z from 'zod';
import type { Drafts } from '../../../hosts/vscode/ui/drafts';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';

/** The id of the comment controller. VS Code puts it in the URI of each input box for a new comment. */
export const CONTROLLER = 'longhaul';
const SUBMIT_WAIT_MS = 3000;

/** The text of each comment box, by its URI. */
const Typed = z.record(z.string(), z.string());

/**
 * Tracks text that is typed in comment boxes and not yet added or saved. VS Code exposes such a box only as a document,
 * which has no file or line, and which is closed whenever the box is hidden.
 */
export class CommentBoxes implements vscode.Disposable {
  /** The drafts that are being edited, by id. */
  readonly edits = new Map<string, { box?: string; text: string }>();
  private readonly added = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly follower: MissionFollower,
    private readonly drafts: Drafts,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.added,
      vscode.workspace.onDidOpenTextDocument((document) => this.follow(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.follow(document)),
    );
  }

  /** Returns the new comments that were typed in this mission but not added. */
  unadded(mission: string): string[] {
    return Object.values(this.read(mission));
  }

  /** Stops tracking these texts, once they have been added, sent or discarded. */
  forget(mission: string, texts: string[]): void {
    const boxes = Object.entries(this.read(mission));
    this.write(
      mission,
      boxes.filter(([, text]) => !texts.some((each) => isSame(each, text))),
    );
    this.added.fire();
  }

  /** Submits the focused comment box. VS Code has no command to submit any other box. */
  async addFocused(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isNewComment(document.uri) || !document.getText().trim()) return;
    // The command returns before the comment arrives.
    await new Promise<void>((resolve) => {
      const end = (): void =>
        resolve(void vscode.Disposable.from(listening, { dispose: () => clearTimeout(timer) }).dispose());
      const [listening, timer] = [this.added.event(end), setTimeout(end, SUBMIT_WAIT_MS)];
      void vscode.commands.executeCommand('editor.action.submitComment');
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Records a box's text. A box that is shown again is a new document, so it is recognised by its text. */
  private follow(document: vscode.TextDocument): void {
    const mission = this.follower.view?.mission.id;
    if (document.uri.scheme !== 'comment' || mission === undefined) return;
    const [box, text] = [document.uri.toString(), document.getText()];
    if (!isNewComment(document.uri)) {
      const edits = [...this.edits.values()];
      const edit =
        edits.find((each) => each.box === box) ?? edits.find((each) => !isOpen(each.box) && isSame(each.text, text));
      if (edit) Object.assign(edit, { box, text });
      return;
    }
    const typed = this.read(mission);
    const isEarlier = (other: string, its: string): boolean => !(box in typed) && !isOpen(other) && isSame(its, text);
    const others = Object.entries(typed).filter(([other, its]) => other !== box && !isEarlier(other, its));
    this.write(mission, text.trim() ? [...others, [box, text.trim()]] : others);
  }

  private read(mission: string): Record<string, string> {
    return Typed.parse(JSON.parse(this.drafts.get(`comments ${mission}`) || '{}'));
  }

  private write(mission: string, boxes: [box: string, text: string][]): void {
    this.drafts.set(`comments ${mission}`, boxes.length > 0 ? JSON.stringify(Object.fromEntries(boxes)) : '');
  }
}

function isNewComment({ scheme, authority }: vscode.Uri): boolean {
  return scheme === 'comment' && authority === CONTROLLER;
}

function isOpen(box: string | undefined): boolean {
  return vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === box);
}

function isSame(one: string, other: string): boolean {
  return one.replaceAll('\r', '').trim() === other.replaceAll('\r', '').trim();
}
