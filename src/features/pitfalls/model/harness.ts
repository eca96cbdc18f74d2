import { allChecks } from '../../../core/checks';
import type { Event } from '../../../core/events';
import type { Failure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';

export type PartKind = 'rule' | 'guidance' | 'hook' | 'validator' | 'command' | 'check' | 'guard';

/**
 * The activity and cost of one part of the harness, such as a rule or a hook. `caught` counts the runs that found a
 * problem.
 */
export interface Tally {
  kind: PartKind;
  name: string;
  ran: number;
  caught: number;
  seconds: number;
  tokens: number;
  /** The most recent problem that the part caught. */
  latest?: string;
}

export interface MissionJournal {
  mission: Mission;
  history: Event[];
}

/** The display name of each guard, keyed by its kind of failure. All but the first run only at the gate. */
const GUARDS = { weakened: 'weakened tests', leftover: 'leftovers', survey: 'survey', docs: 'docs' };

type Count = (kind: PartKind, name: string, more: Partial<Omit<Tally, 'kind' | 'name'>>) => void;

/** Totals what each rule, hook, validator and check did in these missions, from their journals. */
export function talliesOf(missions: Iterable<MissionJournal>): Tally[] {
  const tallies = new Map<string, Tally>();
  const count: Count = (kind, name, { ran = 0, caught = 0, seconds = 0, tokens = 0, latest }) => {
    const sum = tallies.get(`${kind} ${name}`) ?? emptyTally(kind, name);
    sum.ran += ran;
    sum.caught += caught;
    sum.seconds += seconds;
    sum.tokens += tokens;
    if (caught > 0) sum.latest = latest;
    tallies.set(`${kind} ${name}`, sum);
  };
  for (const recorded of missions) {
    for (const counter of [countRulesAndHooks, countValidators, countChecks, countGuards]) counter(recorded, count);
  }
  return [...tallies.values()];
}

export function emptyTally(kind: PartKind, name: string): Tally {
  return { kind, name, ran: 0, caught: 0, seconds: 0, tokens: 0 };
}

/** Sorts the parts that never caught anything first, and the most expensive first within each group. */
export function inReviewOrder<Each extends Tally>(tallies: Each[]): Each[] {
  return tallies.toSorted(
    (a, b) => Number(a.caught > 0) - Number(b.caught > 0) || b.tokens - a.tokens || b.seconds - a.seconds,
  );
}

function countRulesAndHooks({ history }: MissionJournal, count: Count): void {
  for (const event of history) {
    if (event.type === 'rule_checked')
      count('rule', event.name, {
        ran: 1,
        caught: Number(event.caught !== undefined),
        seconds: event.seconds,
        latest: event.caught,
      });
    if (event.type === 'hook_finished')
      count('hook', event.name, {
        ran: 1,
        caught: Number(!event.passed),
        seconds: event.seconds,
        latest: event.ending,
      });
  }
}

/** A validator's time is the time spent waiting for its model's replies. */
function countValidators({ history }: MissionJournal, count: Count): void {
  const names = new Map<string, string>();
  const askedAt = new Map<string, string>();
  const found = (name: string, [latest]: string[]): void =>
    count('validator', name, { ran: 1, caught: Number(latest !== undefined), latest });
  for (const event of history) {
    if (event.type === 'conversation_opened' && event.role === 'acceptance' && !event.aside)
      names.set(event.id, event.topic.split(':')[1] ?? 'slice review');
    if (event.type === 'model_called') askedAt.set(event.conversation, event.at);
    if (event.type === 'model_replied') {
      const name = names.get(event.conversation);
      const tokens = event.usage.inputTokens + event.usage.outputTokens;
      if (name) count('validator', name, { tokens, seconds: between(askedAt.get(event.conversation), event.at) });
    }
    if (event.type === 'slice_inspected')
      found(
        'slice review',
        event.findings.map(({ text }) => text),
      );
    if (event.type === 'verdict_given') {
      const { findings, assertions } = event.verdict;
      const failed = assertions.filter(({ passed }) => !passed).map(({ id, reason }) => `${id}: ${reason}`);
      found(event.validator, [...failed, ...findings.filter(({ backlog }) => !backlog).map(({ text }) => text)]);
    }
  }
}

/** Assertions differ between missions, so all their checks are totalled as one part. Baseline runs are not counted. */
function countChecks({ mission, history }: MissionJournal, count: Count): void {
  const partOf = (kind: string, subject: string): [PartKind, string] =>
    kind === 'command' ? ['command', subject] : ['check', 'assertions'];
  const checks = allChecks(mission);
  const charged = new Set<string>();
  for (const event of history.slice(history.findIndex(({ type }) => type === 'baseline_recorded') + 1 || Infinity)) {
    if (event.type === 'evidence_recorded' && event.evidence.by === 'runner') {
      const { command, seconds } = event.evidence;
      for (const check of checks.filter((each) => each.command === command)) {
        const part = partOf(check.kind, check.subject);
        if (!charged.has(`${part.join()} ${event.seq}`)) count(...part, { ran: 1, seconds });
        charged.add(`${part.join()} ${event.seq}`);
      }
    }
    for (const { kind, subject, text, evidence } of failuresIn(event)) {
      const part = partOf(kind, subject);
      // A failed result may be reused by later validations. Count it only once.
      const run = `${part.join()} ${evidence.join()}`;
      if (!checks.some((each) => each.kind === kind && each.subject === subject) || charged.has(run)) continue;
      charged.add(run);
      count(...part, { caught: 1, latest: `${subject}: ${text}` });
    }
  }
}

/** A validation's guards run together, so the time since the previous event is split evenly between them. */
const GATE_GUARDS = ['leftover', 'survey', 'docs'] as const;

function countGuards({ history }: MissionJournal, count: Count): void {
  // In 0.1.0 a guard found weakened tests, and not the proof.
  const hasProofs = history.some(({ type }) => type === 'proof_decided');
  let [isGate, since] = [false, ''];
  const tally = (kinds: (keyof typeof GUARDS)[], failures: Failure[], seconds: number): void => {
    for (const kind of kinds) {
      const found = failures.find((failure) => failure.kind === kind);
      const latest = found && `${found.subject}: ${found.text}`;
      count('guard', GUARDS[kind], {
        ran: 1,
        caught: Number(found !== undefined),
        seconds: seconds / kinds.length,
        latest,
      });
    }
  };
  for (const event of history) {
    if (event.type === 'validation_started') isGate = event.milestone === null;
    if (event.type === 'guards_checked') {
      const kinds = [...(hasProofs ? [] : (['weakened'] as const)), ...(isGate ? GATE_GUARDS : [])];
      tally(kinds, event.objections, between(since, event.at));
    }
    if (event.type === 'proof_decided') tally(['weakened'], event.failures, 0);
    if (
      event.type === 'handoff_refused' ||
      (event.type === 'slice_finished' && ['done', 'failing'].includes(event.outcome))
    )
      tally(['weakened'], event.failures, 0);
    since = event.at;
  }
}

function failuresIn(event: Event): Failure[] {
  return event.type === 'handoff_refused' || event.type === 'slice_finished' || event.type === 'validation_finished'
    ? event.failures
    : [];
}

function between(from: string | undefined, to: string): number {
  return Math.max(0, Date.parse(to) - Date.parse(from ?? to)) / 1000;
}
