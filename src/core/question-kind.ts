import type { Translate } from '../lib/text';
import type { Event, NewEvent } from './events';
import type { Mission } from './mission';
import type { Options } from './options';
import type { Question, QuestionOf } from './question';

/**
 * Declares one kind of question for the owner. The terminal's prompt, the editor's buttons, the dashboard and the
 * status pages are all derived from it. A feature declares its kinds in `model/questions.ts`.
 */
export interface QuestionKind<Asked = Question> {
  /** Sample fields of such a question, with which the tests try every declaration. */
  example: Omit<Asked, 'kind' | 'seq'>;
  /** The question in a sentence or two, for `status`, notifications, pages and hooks. */
  text(question: Asked, t: Translate): string;
  /** The end of `text` that needs its line breaks, such as a diff. Views that have none offer to open it instead. */
  block?(question: Asked): string;
  /** The CLI commands that answer the question, as a sentence for `status` and the status pages. */
  howToAnswer(mission: Mission): string;
  /** The editor's buttons and the terminal's menu. Put the most useful first: a notification shows only three. */
  choices(question: Asked, mission: Mission, t: Translate): Choice[];
  /**
   * What `approve` and `reject` do, if they only record an event. Leave out one that has other effects, and write a
   * handler for it in the feature's `run/answers.ts`.
   */
  approve?(question: Asked, approval: Approval): RecordedAnswer;
  reject?(question: Asked, rejection: Rejection): RecordedAnswer;

  /**
   * `begin` is the event that asks the question, and nothing else. `end` are those that answer it. The dashboard's timeline
   * draws the wait between them, and DECISIONS.md lists the answers.
   */
  waitEvents?: { begin: Event['type']; end: Event['type'][] };
  /** Finds the question while it is open but does not stop the mission, and so is not in `mission.question`. */
  findOpen?(mission: Mission): Asked | undefined;
  /** The parts that can be answered one by one, by their numbers. */
  items?(question: Asked): QuestionItem[];
  /** Whether `--yes` may approve the question. Without this, only a person can. */
  allowsYes?(mission: Mission): boolean;
  /** What a person's approval grants that an approval by `--yes` does not, if anything. */
  beyondYes?: string;

  /** The words before the terminal's menu. */
  terminalPrompt?(question: Asked): string;
  /** What the terminal prints before it asks. The default is `text`. */
  terminalDetails?(question: Asked, mission: Mission): string;
  /** Risks that the editor states along with `text`. */
  warnings?(mission: Mission, t: Translate): string[];
  /** The page of the mission's folder to read before answering. The default is PROGRESS.md. */
  page?: string;
  /** The files that are read along with the answer, relative to the repository. The editor saves them first. */
  files?(mission: Mission): string[];
  /**
   * True if the owner's own edit of a file raises the question. They are then notified though the mission goes on,
   * and the CLI's answer applies to the file as the runner next reads it.
   */
  isRaisedByEdit?: boolean;
  /** How the router asks in a chat thread. `needsDetails` always points to `longhaul status`, even after a short text. */
  chat?: { rejectWord?: string; needsDetails?: boolean; summary?: (mission: Mission) => string | undefined };
}

/** A feature's declarations: one for each kind in its schema. */
export type QuestionKinds<Declared extends { kind: Question['kind'] }> = {
  [Kind in Declared['kind']]: QuestionKind<QuestionOf<Kind>>;
};

export interface QuestionItem {
  number: number;
  text: string;
  /** Development's own words. */
  reason?: string;
  diff?: string;
}

/** One thing that the owner can do about a question: answer it, or look at something first. */
export interface Choice {
  label: string;
  /** The name of a codicon. */
  icon: string;
  /** The entry in the terminal's menu, chosen by its first word or first letter. Without it, only the editor offers the choice. */
  terminalLabel?: string;
  /** The owner command that answers the question. A choice that only shows something has none. */
  sends?: Answer;
  /** How to ask for the `text` of a `reject`. */
  input?: TextInput;
  /** The host asks for an amount, and sends it with the approval as `maxCost`. */
  asksMaxCost?: true;
  /** The editor command that the button runs, in place of sending `sends` directly. */
  editor?: { command: string; args?: unknown[] };
}

/** An owner command, without the question's `seq` and the typed text, which the host adds. */
export type Answer =
  | ({ type: 'approve' } & Omit<Approval, 'unattended'>)
  | ({ type: 'reject' } & Omit<Rejection, 'text'>)
  | { type: 'revert'; paths: string[] };

export interface TextInput {
  /** The title of the editor's input box. */
  title: string;
  prompt: string;
  /** What an empty input stands for. Without it, the owner must type something. */
  fallback?: string;
  /** Shown under the editor's input box. The default is the question's text. */
  explanation?: string;
}

export interface Approval {
  /** True when `--yes` approves, and no person. */
  unattended: boolean;
  always?: boolean;
  /** The items that are accepted. By default, all. */
  item?: number[];
  options?: Partial<Pick<Options, 'provisional' | 'askCommands' | 'maxCost'>>;
}

export interface Rejection {
  text: string;
  undo?: boolean;
  /** The items that are sent back. By default, all but those in `accept`. */
  item?: number[];
  /** The items that are accepted in the same answer. */
  accept?: number[];
}

/** The event that records an answer, and the reply that the owner reads. */
export interface RecordedAnswer {
  event: NewEvent;
  reply: string;
}
