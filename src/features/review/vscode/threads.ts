import * as vscode from 'vscode';
import { ROLE_NAMES } from '../../../core/conversation';
import { openFindings } from '../../../core/findings';
import { activeSlices } from '../../../core/mission';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { Drafts } from '../../../hosts/vscode/ui/drafts';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { draftNames, offerToSend } from '../../../hosts/vscode/ui/mission-drafts';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { snapshotFileOf, snapshotUri } from '../../../hosts/vscode/documents/snapshot-files';
import { UserError } from '../../../lib/user-error';
import { printable } from '../../../lib/write-markdown';
import { describeComment, type LineComment } from '../schema/review';
import { CommentBoxes, CONTROLLER } from './comment-boxes';
import { currentLine, movedTo } from './comment-line';
import type { DraftComments } from './draft-comments';
import { placeOf, rightSide } from './slice-files';

/** A thread with one comment, as plain data. `draft` is the draft's id, if the comment is the owner's. */
export interface Remark {
  uri: vscode.Uri;
  line: number;
  endLine?: number;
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
  readonly boxes: CommentBoxes;
  private readonly controller = vscode.comments.createCommentController(CONTROLLER, vscode.l10n.t('Longhaul Review'));
  private readonly threads = new Map<string, { remark: Remark; thread: vscode.CommentThread }>();
  private readonly subscriptions: vscode.Disposable;
  private commentable: string | undefined;

  constructor(
    private readonly follower: MissionFollower,
    private readonly drafts: DraftComments,
    private readonly unsent: Drafts,
  ) {
    this.boxes = new CommentBoxes(follower, unsent);
    this.controller.options = {
      prompt: vscode.l10n.t('Comment on this line'),
      placeHolder: vscode.l10n.t('What should Development change here?'),
    };
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      this.boxes,
      follower.onDidChange(() => this.update()),
      drafts.onDidChange(() => this.update()),
      vscode.workspace.onDidOpenTextDocument((document) => this.anchor(document)),
    );
  }

  /** Saves a comment box's text as a draft. VS Code empties the box afterwards, even if this throws. */
  async add({ thread, text }: vscode.CommentReply): Promise<void> {
    const view = this.follower.view ?? (await this.follower.current());
    const { mission } = view;
    const place = placeOf(view, thread.uri);
    if (!text.trim()) return;
    const lines = linesOf(await vscode.workspace.openTextDocument(thread.uri), thread.range);
    if (place) this.drafts.add(mission.id, { ...place, ...lines, text: text.trim() });
    else {
      // The slice no longer takes comments, so this one can only be sent as a message.
      const path = snapshotFileOf(thread.uri)?.path ?? vscode.workspace.asRelativePath(thread.uri);
      const message = describeComment({ path, line: lines.line, endLine: lines.endLine, text: text.trim() });
      this.unsent.append(draftNames(mission).message, message);
      offerToSend(view, message);
    }
    this.boxes.forget(mission.id, [text]);
    thread.dispose();
    refuseTooLong(text);
  }

  /** Handles a draft's menu commands, which pass the `vscode.Comment`. Saving an empty draft deletes it. */
  change(comment: unknown, how: 'edit' | 'save' | 'cancel' | 'delete'): void {
    const found = [...this.threads.values()].find(({ thread }) => thread.comments.some((each) => each === comment));
    const [mission, draft] = [this.follower.view?.mission.id, found?.remark.draft];
    if (!found || !mission || !draft) return;
    const body = found.thread.comments[0]?.body ?? '';
    const text = how === 'save' ? (typeof body === 'string' ? body : body.value).trim() : found.remark.text;
    if (how === 'edit') this.boxes.edits.set(draft, { text });
    else this.boxes.edits.delete(draft);
    found.thread.comments = [commentOf(found.remark, how === 'edit')];
    if (how === 'delete' || !text) this.drafts.remove(mission, [draft]);
    else if (how === 'save') this.drafts.reword(mission, draft, text);
    if (how === 'save') refuseTooLong(text);
  }

  /** Saves the edits in progress and adds the focused comment. Call this before sending a review. */
  async saveTyped(mission: string): Promise<void> {
    for (const { id, text: saved } of this.drafts.of(mission)) {
      const text = this.boxes.edits.get(id)?.text.trim();
      if (!text || text === saved) continue;
      this.boxes.edits.delete(id);
      this.drafts.reword(mission, id, text);
    }
    await this.boxes.addFocused();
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

  /**
   * Sets a new range provider when the commentable files change, since only that makes VS Code ask for ranges again.
   */
  private offerRanges(view: MissionView | undefined): void {
    const mission = view?.mission;
    const state = JSON.stringify([mission?.id, mission?.review.calibration, mission?.delivery.undos.length]);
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
    return this.drafts.of(mission.id).flatMap(({ id, slice: name, snapshot, path, line, endLine, code, text }) => {
      const slice = activeSlices(mission).find((each) => each.id === name);
      if (!slice) return [];
      const uri = snapshot
        ? snapshotUri(workRoot, { mission: mission.id, snapshot, path, slice: name })
        : rightSide(view, slice, path);
      const heading = vscode.l10n.t('Goes to Development when you request changes to {0}', name);
      return [
        {
          uri,
          line,
          endLine,
          code,
          text,
          heading,
          author: vscode.l10n.t('You'),
          label: vscode.l10n.t('draft'),
          draft: id,
        },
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

  /** Repositions a document's threads, since the owner may have edited the file after writing a draft. */
  private anchor({ uri }: vscode.TextDocument): void {
    for (const { remark, thread } of this.threads.values()) {
      if (remark.uri.toString() === uri.toString()) thread.range = rangeOf(remark);
    }
  }
}

/** Places each open finding in the latest slice that changed its file. */
function findingRemarks(view: MissionView): Remark[] {
  const { mission, workRoot } = view;
  return openFindings(mission).flatMap(({ path, line = 1, kind, text }) => {
    if (!path) return [];
    const slice = activeSlices(mission).findLast(({ touched }) => touched.has(path));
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

/** The body is a plain string, which VS Code never renders as Markdown. */
function commentOf({ text, author, label, draft }: Remark, isEditing = false): vscode.Comment {
  const mode = isEditing ? vscode.CommentMode.Editing : vscode.CommentMode.Preview;
  return { body: text, author: { name: author }, label, mode, contextValue: draft ? 'draft' : 'finding' };
}

function rangeOf(remark: Remark): vscode.Range {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === remark.uri.toString());
  const now = Math.max(1, Math.floor(document ? currentLine(document.getText(), remark) : remark.line));
  const { line, endLine = line } = movedTo(now, remark);
  return new vscode.Range(line - 1, 0, endLine - 1, endLine > line ? Number.MAX_SAFE_INTEGER : 0);
}

/** Returns the selected lines and their code. A selection that ends at the start of a line excludes that line. */
function linesOf(
  document: vscode.TextDocument,
  range = new vscode.Range(0, 0, 0, 0),
): Omit<LineComment, 'path' | 'text'> {
  const { start, end } = document.validateRange(range);
  const last = Math.max(start.line, end.character === 0 ? end.line - 1 : end.line);
  const code = document.getText(document.lineAt(start.line).range.union(document.lineAt(last).range));
  return { line: start.line + 1, endLine: last > start.line ? last + 1 : undefined, code };
}

/** Throws if the comment is too long. Call it after saving the draft, so that the owner can shorten the text. */
function refuseTooLong(text: string): void {
  if (text.length > MAX_MESSAGE_LENGTH)
    throw new UserError(vscode.l10n.t('This comment is too long. Put it in a file, and name that.'));
}
