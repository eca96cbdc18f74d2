import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { consolidate } from '../../examples/shopfront-mission/script/development';
import { fold } from '../../src/app/fold';
import { statusReport } from '../../src/reports/status-report';
import { git } from '../support/scratch';

/** An interruption makes a conversation longer, so the compaction that notes this may come sooner. */
const NOTED_IN_COMPACTION = consolidate({ messages: [] }).calls[0].args.text;

const OWNERS_QUESTIONS = ['plan_proposed', 'plan_approved', 'review_requested', 'slice_reviewed'];

/** What no fault may change. The number of requests, commands and compactions may. A tree is given by its hash. */
export function outcomeOf(events, mission = fold(structuredClone(events))) {
  const { status, features, assertions, strays } = statusReport(mission, null);
  const types = events.map(({ type }) => type);
  return {
    status,
    features,
    strays,
    assertions: assertions.map(({ id, status }) => `${id} ${status}`),
    slices: mission.slices.map(({ id, feature, before, touched, handoff }) => ({
      ...{ id, feature, before, touched: [...touched].sort() },
      ...{ outcome: handoff?.outcome, after: handoff?.after, paths: handoff?.changes.map(({ path }) => path) },
    })),
    validations: mission.validation.history.map(({ milestone, snapshot, trials, verdicts, end }) => ({
      ...{ milestone, snapshot, verdicts: Object.keys(verdicts) },
      trials: trials.map(({ trial, outcome }) => `${trial.subject} ${outcome}`),
      failures: end?.failures.map(({ subject }) => subject),
    })),
    proven: mission.proof?.snapshot,
    notes: mission.notes.entries.flatMap(({ kind, text }) => (text === NOTED_IN_COMPACTION ? [] : `${kind}: ${text}`)),
    pitfalls: events.flatMap(({ type, title, count }) => (type === 'pitfall_filed' ? `${title} ${count}` : [])),
    findings: mission.review.findings.map(({ text, state }) => `${state}: ${text}`),
    violations: [...new Set(mission.fence.violations.map(({ path, outcome }) => `${path} ${outcome}`))],
    questions: types.filter((type) => OWNERS_QUESTIONS.includes(type)),
    isUnexamined: types.lastIndexOf('context_compacted') > types.lastIndexOf('questions_answered'),
  };
}

/** Every file outside `.git` and `.agent`, and what the owner's git has. */
export function filesOf(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name).slice(root.length + 1));
  return {
    ...Object.fromEntries(
      paths
        .filter((path) => !/^\.(git|agent)\b/.test(path))
        .map((path) => [path, readFileSync(join(root, path), 'utf8')]),
    ),
    '.git': git(root, 'log', '--all', '--format=%s') + git(root, 'diff', '--cached', '--name-only'),
  };
}
