import { type Answers, CHECK_QUESTIONS, type CompactionCause } from './events';

/** Development keeps one conversation across slices, under this topic. */
export const DEVELOPMENT_TOPIC = 'development';

/** The state of Development's context: its compactions and its context checks. */
export interface ContextState {
  /** When the owner asked for the next compaction to happen: at the end of the slice, or before the next step. */
  request?: 'boundary' | 'now';
  compaction?: { seq: number; conversation: string; cause: CompactionCause };
  /** Whether the open conversation has finished a slice since it began, or since its summary was rejected. */
  hasWorked: boolean;
  /** Whether a compaction of the open conversation was abandoned because the model gave no summary. */
  wasRejected: boolean;
  /** The model's latest summary of its progress and next step. */
  summary?: string;
  /** The ids of the evidence that has been recorded since a file tool last changed a file. */
  sinceEdit: Set<string>;
  /** The context check that is due or under way. */
  check?: ContextCheck;
  results: ContextCheckResult[];
}

export interface ContextCheck {
  seq: number;
  cause: 'compaction' | 'restart' | 'resume' | 'owner';
  /** The size of the context that came before, in tokens. */
  before: number;
  fact?: { text: string; cue: string };
  /** The answers of each failed attempt so far. */
  misses: Answers[];
  /** Whether the notes were repaired after two failed attempts. The next brief then gives the right answers. */
  isRepaired: boolean;
}

export interface ContextCheckResult {
  at: string;
  cause: ContextCheck['cause'];
  cue: string;
  tokensBefore: number;
  tokensAfter: number;
  answers: Answers;
}

export function initialContextState(): ContextState {
  return { hasWorked: false, wasRejected: false, sinceEdit: new Set(), results: [] };
}

export function hasWrongAnswer(answers: Answers): boolean {
  return wrongIn(answers).length > 0;
}

export function wrongIn(answers: Answers): (keyof Answers)[] {
  return CHECK_QUESTIONS.filter((name) => answers[name].grade === 'wrong');
}
