import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { estimateTokens } from '../../../core/conversation';
import { describeDuration } from '../../../core/figures';
import { ownersRepository, repositoryHere } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { plainWorkspace } from '../../../hosts/runner/launch';
import { oneLine, plural } from '../../../lib/text';
import { messageOf } from '../../../lib/user-error';
import { JournalReader } from '../../../platform/store/journal-reader';
import { missionIds, missionStore } from '../../../platform/store/layout';
import type { Repository } from '../../../platform/workspace/repository';
import { configuredOptions } from '../../planning/run/plan-input';
import { projectFolder } from '../client/ledger-reader';
import { emptyTally, inReviewOrder, type MissionJournal, type PartKind, talliesOf, type Tally } from '../model/harness';
import { type Ledger, promotedPitfalls } from '../model/ledger';
import { guidanceLine } from '../model/rule-files';
import { guidanceOf, removeRule } from '../run/promotion';
import { readRules, rulePath, SKILLS_FOLDER } from '../run/rules';
import { announce, changeProject, projectLedger } from './project-ledger';

/** `removal` tells the owner how to remove the part, if it can be removed. */
type Part = Tally & { removal?: string };

/** The `harness` command: reports what each rule, hook, validator and check has caught and cost, over all missions. */
export async function harness({ json }: Json): Promise<number> {
  const repository = await repositoryHere();
  const home = plainWorkspace(repository);
  const { rules, problems } = await readRules(home);
  const { hooks = [] } = await configuredOptions(home);
  const openings: string[] = [];
  const tallies = talliesOf(missionsOf(repository, openings, problems));
  const tallyOf = (kind: PartKind, name: string): Tally =>
    tallies.find((each) => each.kind === kind && each.name === name) ?? emptyTally(kind, name);
  const parts = inReviewOrder(
    [
      ...rules.map(({ name }) => tallyOf('rule', name)),
      ...hooks.map(({ name }) => tallyOf('hook', name)),
      ...guidanceTallies(projectLedger(repository), openings),
      ...tallies.filter(({ kind }) => kind !== 'rule' && kind !== 'hook'),
    ].map((tally): Part => ({ ...tally, removal: removalOf(tally) })),
  );
  if (json) printJson({ parts, problems });
  else {
    for (const problem of problems) tell(problem);
    const group = (title: string, chosen: Part[]): string[] =>
      chosen.length > 0 ? [[title, ...chosen.map(describePart)].join('\n')] : [];
    const groups = [
      ...group(
        'Never caught anything:',
        parts.filter(({ caught }) => caught === 0),
      ),
      ...group(
        'Caught something:',
        parts.filter(({ caught }) => caught > 0),
      ),
    ];
    print(groups.join('\n\n') || 'No rule, hook, validator or check has run yet.');
  }
  return EXIT.success;
}

/**
 * Yields missions one at a time, since journals are large. Appends the start time of each role's conversation to
 * `openings`, and a message for each unreadable mission to `problems`.
 */
function* missionsOf({ commonDir }: Repository, openings: string[], problems: string[]): Iterable<MissionJournal> {
  for (const id of missionIds(commonDir)) {
    try {
      const reader = new JournalReader(missionStore(commonDir, id).journal);
      for (const event of reader.history)
        if (event.type === 'conversation_opened' && !event.aside) openings.push(event.at);
      yield reader;
    } catch (error) {
      problems.push(`Mission ${id} is not counted. ${messageOf(error)}`);
    }
  }
}

/**
 * Guidance never catches anything. Each conversation opened since its promotion counts as one run, and costs its
 * tokens.
 */
function guidanceTallies(ledger: Ledger, openings: string[]): Tally[] {
  const { ruleChanges } = ledger;
  return promotedPitfalls(ledger)
    .filter((pitfall) => guidanceOf(pitfall).length > 0)
    .map((pitfall) => {
      const since = ruleChanges.findLast(({ path, id }) => id === pitfall.id && guidanceOf(pitfall).includes(path))?.at;
      const ran = openings.filter((at) => at >= (since ?? '')).length;
      return { ...emptyTally('guidance', pitfall.id), ran, tokens: ran * estimateTokens(guidanceLine(pitfall)) };
    });
}

function removalOf({ kind, name }: Tally): string | undefined {
  if (kind === 'rule' || kind === 'guidance') return `longhaul remove-rule ${/\s/.test(name) ? `"${name}"` : name}`;
  if (kind === 'hook') return `take it out of hooks in ${AGENT_FOLDER.config}`;
  if (kind === 'command') return `take it out of commands in ${AGENT_FOLDER.services}`;
  return kind === 'guard' && name === 'docs' ? `set gate: {docs: false} in ${AGENT_FOLDER.config}` : undefined;
}

function describePart({ kind, name, ran, caught, seconds, tokens, latest, removal }: Part): string {
  const cost = [describeDuration(seconds), ...(tokens > 0 ? [plural(tokens, 'token')] : [])].join(', ');
  const more = caught > 0 ? latest && `last: ${oneLine(latest, 120)}` : removal && `to remove it: ${removal}`;
  return `  ${kind} ${name}: ${plural(ran, 'run')}, ${caught} caught, ${cost}${more ? `\n    ${more}` : ''}`;
}

export async function removeRuleNamed(name: string, { json }: Json): Promise<number> {
  const repository = await ownersRepository();
  const kept = join(projectFolder(repository.commonDir), 'removed', String(Date.now()));
  const removed = await changeProject(repository, async (open, home) => {
    for (const path of [rulePath(name), rulePath(name.toUpperCase()), SKILLS_FOLDER]) await announce(repository, path);
    return removeRule(open, { repository, home, kept }, name);
  });
  if (json) printJson({ removed, kept });
  else print(`Removed the rule in ${removed.join(' and ')}.${existsSync(kept) ? ` A copy is in ${kept}.` : ''}`);
  return EXIT.success;
}
