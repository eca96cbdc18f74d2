import { isDeepStrictEqual } from 'node:util';
import { describeEnding, describeFailure, type Failure, succeeded } from '../../../core/evidence';
import type { Slice } from '../../../core/mission';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { oneLine } from '../../../lib/text';
import { isAccepted } from '../../validation/model/for-owner';
import { quoted, type TextChange } from '../../validation/model/leftovers/text-change';
import { runInCheckout } from '../../validation/run/run-check';
import { textChanges } from '../../validation/run/text-changes';
import { projectFolder } from '../client/ledger-reader';
import type { Rule } from '../schema/pitfall';
import { ledgerOf } from './known-pitfalls';
import { addedLines, changesUnder, matching, readRules, rulePath } from './rules';

const MAX_LINES_SHOWN = 10;

/** Returns the rule violations in the files that this slice changed. */
export async function ruleFailures(context: StepContext, open: Slice, signal: AbortSignal): Promise<Failure[]> {
  const { session } = context;
  if ((await pinRules(session)).length === 0) return [];
  const changes = await textChanges(session, await session.workspace.snapshot(), open.before);
  const own = changes.filter(({ path }) => open.touched.has(path));
  return brokenRules(context, own, signal);
}

/** Runs each rule that covers one of these changes. Failures that the owner has accepted are left out. */
export async function brokenRules(
  context: StepContext,
  changes: TextChange[],
  signal: AbortSignal,
): Promise<Failure[]> {
  const { session } = context;
  const failures: Failure[] = [];
  for (const rule of await pinRules(session)) {
    const covered = changesUnder(rule, changes);
    if (covered.length === 0) continue;
    const startedAt = session.host.now();
    const found =
      rule.kind === 'pattern' ? patternFailures(rule, covered) : await commandFailures(context, rule, signal);
    const unaccepted = found.filter((failure) => !isAccepted(session.mission, failure));
    const seconds = (session.host.now() - startedAt) / 1000;
    session.record({
      type: 'rule_checked',
      name: rule.name,
      caught: unaccepted[0] && describeFailure(unaccepted[0]),
      seconds,
    });
    failures.push(...unaccepted.slice(0, MAX_LINES_SHOWN));
  }
  return failures;
}

/**
 * Returns the rules in force, and records any change to them. They are the rule files as of the mission's start, plus
 * the owner's promotions and removals since, so that an agent cannot change them by editing a file.
 */
export async function pinRules(session: Session): Promise<Rule[]> {
  const { mission, home, repository } = session;
  const read = mission.pitfalls.rules ? undefined : await readRules(home);
  // Another caller may have pinned them meanwhile.
  if (read && !mission.pitfalls.rules) session.record({ type: 'rules_pinned', ...read });
  const byPath = new Map(mission.pitfalls.rules?.map((rule) => [rulePath(rule.name), rule]));
  for (const change of ledgerOf(session, projectFolder(repository.commonDir)).ruleChanges) {
    if (change.at < mission.startedAt) continue;
    if (change.type === 'rule_removed') byPath.delete(change.path);
    else if (change.rule) byPath.set(change.path, change.rule);
  }
  const rules = [...byPath.values()].sort((a, b) => a.name.localeCompare(b.name));
  const pinned = mission.pitfalls.rules?.toSorted((a, b) => a.name.localeCompare(b.name));
  if (!isDeepStrictEqual(rules, pinned)) session.record({ type: 'rules_pinned', rules, problems: [] });
  return rules;
}

function patternFailures({ name, text: pattern, advice }: Rule, changes: TextChange[]): Failure[] {
  const found = matching(pattern, changes.flatMap(addedLines));
  if (!found) {
    const text = `its pattern /${pattern}/ took too long, so it proves nothing. Only the owner can fix or remove it`;
    return [{ kind: 'rule', subject: `rule ${name}`, text, evidence: [] }];
  }
  return found.map(({ path, line, text }) => ({
    kind: 'rule',
    subject: path,
    line,
    text: `${quoted(text)} breaks rule ${name}, which forbids /${pattern}/${advice && `. ${advice}`}`,
    evidence: [],
  }));
}

async function commandFailures(
  context: StepContext,
  { name, text: command, advice }: Rule,
  signal: AbortSignal,
): Promise<Failure[]> {
  const subject = `rule ${name}`;
  const evidence = await runInCheckout(context, command, signal);
  const text = `\`${oneLine(command, 200)}\` ${describeEnding(evidence)}${advice && `. ${advice}`}`;
  return succeeded(evidence) ? [] : [{ kind: 'rule', subject, text, evidence: [evidence.id] }];
}
