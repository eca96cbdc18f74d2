import * as vscode from 'vscode';
import type { MissionView } from '../../client/mission-view';
import { ROLE_NAMES } from '../../domain/conversation';
import { openFindings } from '../../domain/findings';
import { standingSlices } from '../../domain/mission';
import { MAX_MESSAGE_LENGTH } from '../../domain/owner-command';
import { Refusal } from '../../domain/refusal';
import { printable } from '../../formats/record/markdown';
import type { MissionFollower } from '../follower';
import { uriIn } from '../paths';
import { treeUri } from '../tree-files';
import { lineNow } from './comment-line';
import type { DraftComments } from './draft-comments';
import { placeOf, rightSide } from './slice-files';

/** A thread of one comment, as plain data. The owner's has the id of its `draft`. */
export interface Remark {
  uri: vscode.Uri;
  line: number;
  author: string;
  label: string;
  heading: string;
  text: string;
  code?: string;
  draft?: string;
}

/** Shows the owner's draft comments and Acceptance's findings on the lines of a slice, and takes new comments. */
export class ReviewThreads implements vscode.Disposable {
  remarks: Remark[] = [];
  private readonly controller = vscode.comments.createCommentController('longhaul', vscode.l10n.t('Longhaul Review'));
  private readonly threads = new Map<string, { remark: Remark; thread: vscode.CommentThread }>();
  private readonly subscriptions: vscode.Disposable;
  private commentable: string | undefined;

  constructor(
    private readonly follower: MissionFollower,
    private readonly drafts: DraftComments,
  ) {
    this.controller.options = {
      prompt: vscode.l10n.t('Comment on this line'),
      placeHolder: vscode.l10n.t('What should Development change here?'),
    };
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      follower.onDidChange(() => this.update()),
      drafts.onDidChange(() => this.update()),
      vscode.workspace.onDidOpenTextDocument((document) => this.anchor(document)),
    );
  }

  /** Turns what was typed into a comment box into a draft. */
  async add({ thread, text }: vscode.CommentReply): Promise<void> {
    const { view } = this.follower;
    const place = view && placeOf(view, thread.uri);
    if (!place)
      throw new Refusal(
        vscode.l10n.t('This file is not under review any more. Open its slice from the Progress view.'),
      );
    if (!text.trim()) return;
    const document = await vscode.workspace.openTextDocument(thread.uri);
    const { lineNumber, text: code } = document.lineAt(Math.min(thread.range?.start.line ?? 0, document.lineCount - 1));
    this.drafts.add(view.mission.id, { ...place, line: lineNumber + 1, code, text: checked(text) });
    thread.dispose();
  }

  /** `comment` is what the menu of a draft passes. Saving a draft with no words deletes it. */
  change(comment: unknown, how: 'edit' | 'save' | 'cancel' | 'delete'): void {
    const found = [...this.threads.values()].find(({ thread }) => thread.comments.some((each) => each === comment));
    const [mission, draft] = [this.follower.view?.mission.id, found?.remark.draft];
    if (!found || !mission || !draft) return;
    const body = found.thread.comments[0]?.body ?? '';
    const text = how === 'save' ? checked(typeof body === 'string' ? body : body.value) : found.remark.text;
    found.thread.comments = [commentOf(found.remark, how === 'edit')];
    if (how === 'delete' || !text) this.drafts.remove(mission, [draft]);
    else if (how === 'save') this.drafts.reword(mission, draft, text);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const { view } = this.follower;
    this.offerRanges(view);
    this.remarks = view ? [...findingRemarks(view), ...this.draftRemarks(view)] : [];
    const wanted = new Map(
      this.remarks.map((remark) => [JSON.stringify({ ...remark, uri: remark.uri.toString() }), remark]),
    );
    for (const [key, { thread }] of this.threads) {
      if (wanted.has(key)) continue;
      thread.dispose();
      this.threads.delete(key);
    }
    for (const [key, remark] of wanted) {
      if (!this.threads.has(key)) this.threads.set(key, { remark, thread: this.threadOf(remark) });
    }
  }

  /** The editor asks for the ranges again only when it is given a provider anew. */
  private offerRanges(view: MissionView | undefined): void {
    const mission = view?.mission;
    const state = JSON.stringify([mission?.id, mission?.calibration, mission?.undos.length]);
    if (state === this.commentable) return;
    this.commentable = state;
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) => {
        const { view } = this.follower;
        return view && placeOf(view, uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
  }

  private draftRemarks(view: MissionView): Remark[] {
    const { mission, workRoot } = view;
    return this.drafts.of(mission.id).flatMap(({ id, slice: name, snapshot, path, line, code, text }) => {
      const slice = standingSlices(mission).find((each) => each.id === name);
      if (!slice) return [];
      const uri = snapshot
        ? treeUri(workRoot, { mission: mission.id, snapshot, path, slice: name })
        : rightSide(view, slice, path);
      const heading = vscode.l10n.t('Goes to Development when you request changes to {0}', name);
      return [
        { uri, line, code, text, heading, author: vscode.l10n.t('You'), label: vscode.l10n.t('draft'), draft: id },
      ];
    });
  }

  private threadOf(remark: Remark): vscode.CommentThread {
    const thread = this.controller.createCommentThread(remark.uri, rangeOf(remark), [commentOf(remark)]);
    thread.label = remark.heading;
    thread.canReply = false;
    thread.contextValue = remark.draft ? 'draft' : 'finding';
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  /** The owner may have edited the file since a draft was written. */
  private anchor({ uri }: vscode.TextDocument): void {
    for (const { remark, thread } of this.threads.values()) {
      if (remark.uri.toString() === uri.toString()) thread.range = rangeOf(remark);
    }
  }
}

/** A finding is shown in the latest slice that changed its file. */
function findingRemarks(view: MissionView): Remark[] {
  const { mission, workRoot } = view;
  return openFindings(mission).flatMap(({ path, line = 1, kind, text }) => {
    if (!path) return [];
    const slice = standingSlices(mission).findLast(({ touched }) => touched.has(path));
    const uri = slice ? rightSide(view, slice, path) : uriIn(workRoot, path);
    return [
      {
        uri,
        line,
        text: printable(text),
        heading: vscode.l10n.t('Finding'),
        author: vscode.l10n.t(ROLE_NAMES.acceptance),
        label: vscode.l10n.t(kind),
      },
    ];
  });
}

/** A body that is a string is shown as text, never as Markdown. */
function commentOf({ text, author, label, draft }: Remark, isEditing = false): vscode.Comment {
  const mode = isEditing ? vscode.CommentMode.Editing : vscode.CommentMode.Preview;
  return { body: text, author: { name: author }, label, mode, contextValue: draft ? 'draft' : 'finding' };
}

function rangeOf(remark: Remark): vscode.Range {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === remark.uri.toString());
  const line = Math.max(0, Math.floor(document ? lineNow(document.getText(), remark) : remark.line) - 1);
  return new vscode.Range(line, 0, line, 0);
}

function checked(text: string): string {
  if (text.length > MAX_MESSAGE_LENGTH)
    throw new Refusal(vscode.l10n.t('This comment is too long. Put it in a file, and name that.'));
  return text.trim();
}
