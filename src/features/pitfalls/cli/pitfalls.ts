import { type Command, Option } from 'commander';
import { refuseBadScope } from '../../../core/scope';
import { hostWith, ownersRepository, repositoryHere } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import { command, exits, type Json, subcommand } from '../../../hosts/cli/program';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { projectFolder, readLedger } from '../client/ledger-reader';
import { findDuplicate, merged } from '../model/filing';
import { isShared, keyOf, nextId, type OpenLedger } from '../model/ledger';
import { sharedFolder } from '../run/known-pitfalls';
import { changeLedger, removeExample } from '../run/ledger-journal';
import { updateRulesFromPage } from '../run/update-rules';
import {
  type Entry,
  entryOf,
  isProposed,
  PARTS,
  type Pitfall,
  pitfallText,
  timesOf,
  titleOf,
  wordingOf,
} from '../schema/pitfall';
import { harness, removeRuleNamed } from './harness';
import { changeProject, ownersWorkspace, pitfallIn, projectLedger } from './project-ledger';
import { promotePitfall } from './promote';

const MAX_PART = 4000;
const TEXTS = ['title', ...PARTS.map(([part]) => part), 'command'] as const;
const PART_HELP = {
  symptom: 'what went wrong',
  cause: 'the root cause',
  attempts: 'what was tried and did not work',
  fix: 'what fixed it',
  caution: 'what to avoid',
};

type PartFlags = Json & Partial<Omit<Entry, 'paths'>> & { path?: string[] };

export function addPitfallCommands(): void {
  const pitfalls = subcommand({
    usage: 'pitfalls',
    description: 'list, add, edit, delete, promote and share pitfalls',
    group: 'When it struggles',
    after: 'reassign',
    examples: [
      'list',
      'add "Never parse a price as a float" --path src/money',
      'edit PF3 --fix "Convert each price with toCents"',
      'promote PF3 --pattern parseFloat --path src/money',
      'promote PF3 --as guidance',
    ],
  });
  const sub = (usage: string, description: string, isDefault = false): Command =>
    pitfalls.command(usage, { isDefault }).description(description).option('--json', 'print JSON');
  sub('list', "list the project's pitfalls, and your shared ones", true).action(exits(list));
  sub('show <id>', 'show one in full').action(exits(show));
  withParts(sub('add [caution]', 'add one; a repeat raises its count')).action(exits(add));
  withParts(sub('edit <id>', 'replace the parts that you give, in its rules too')).action(exits(edit));
  sub('delete <id>', 'delete one; a rule made from it stays').action(exits(remove));
  sub('sync', 'put your edits in PITFALLS.md into the rules made from those pitfalls').action(exits(sync));
  sub('share <id>', 'copy one to the pitfalls that all your projects share').action(exits(share));
  withPaths(sub('promote <id>', 'make it a rule; by default the proposed check, or else guidance'))
    .addOption(
      new Option('--as <kind>', 'a line in AGENTS.md, a skill, or a check').choices(['guidance', 'skill', 'check']),
    )
    .option('--name <name>', "the skill's name")
    .addOption(new Option('--pattern <regex>', 'no added line may match it').conflicts('command'))
    .option('--command <command>', 'it must pass at each handoff')
    .option('--force', 'also if the check misses the mistake or fails its fix')
    .option('-n, --dry-run', 'only try the check')
    .action(exits(promotePitfall));
  command({
    usage: 'harness',
    description: 'show what each rule, hook, validator and check has caught and cost',
    group: 'When it struggles',
    after: 'pitfalls',
  }).action(exits(harness));
  command({
    usage: 'remove-rule <name>',
    description: 'remove a rule, or all that a pitfall was promoted to',
    group: 'When it struggles',
    after: 'harness',
  }).action(exits(removeRuleNamed));
}

function withParts(each: Command): Command {
  each.option('--title <text>', 'a title');
  for (const [part] of PARTS) each.option(`--${part} <text>`, PART_HELP[part]);
  return withPaths(each).option('--command <command>', 'the command that it is about');
}

function withPaths(each: Command): Command {
  const collect = (glob: string, earlier: string[] = []): string[] => [...earlier, glob].filter(Boolean);
  return each.option('--path <glob>', 'where it matters; repeatable', collect);
}

async function list({ json }: Json): Promise<number> {
  const own = [...projectLedger(await repositoryHere()).pitfalls.values()];
  const shared = [...readLedger(sharedFolder()).ledger.pitfalls.values()];
  const lines = [...own, ...shared].map((pitfall) => {
    const { id, count, promoted } = pitfall;
    const rule = promoted.length > 0 && `a rule in ${promoted.join(', ')}`;
    const proposal = isProposed(pitfall) && `proposed as a rule: longhaul pitfalls promote ${id}`;
    const remarks = isShared(id) ? ['shared'] : [`seen ${timesOf(count)}`, rule, proposal].filter(Boolean);
    return `${id}  ${titleOf(pitfall)} (${remarks.join('; ')})`;
  });
  return answer(json, { pitfalls: own.map(reportOf), shared }, lines.join('\n') || 'There are no pitfalls yet.');
}

async function show(id: string, { json }: Json): Promise<number> {
  const ledger = isShared(id) ? readLedger(sharedFolder()).ledger : projectLedger(await repositoryHere());
  const pitfall = pitfallIn(ledger, id);
  return answer(json, reportOf(pitfall), pitfallText(pitfall));
}

async function add(caution: string | undefined, flags: PartFlags): Promise<number> {
  if (caution !== undefined && flags.caution !== undefined) throw new UserError('Give the caution only once.');
  const entry = changed(entryOf({}), { caution, ...flags });
  const pitfall = await changeProject(await ownersRepository(), (open) => {
    const known = findDuplicate(open.ledger, entry);
    // Merge only if no part conflicts, so that the owner's words are never dropped for resembling another pitfall.
    const isRepeat = known && TEXTS.every((part) => !entry[part] || !known[part] || entry[part] === known[part]);
    return isRepeat
      ? write(open, { ...known, count: known.count + 1 }, merged(known, entry))
      : write(open, { id: nextId(open.ledger), count: 1, promoted: [] }, entry);
  });
  const { id, count } = pitfall;
  return answer(flags.json, reportOf(pitfall), count > 1 ? `That is ${id}, now seen ${count} times.` : `Added ${id}.`);
}

async function edit(id: string, flags: PartFlags): Promise<number> {
  const warnings: string[] = [];
  const rewrite = (open: OpenLedger): Pitfall => {
    const known = pitfallIn(open.ledger, id);
    const entry = changed(known, flags);
    const duplicate = open.ledger.pitfalls.get(open.ledger.wordings.get(keyOf(entry)) ?? '');
    if (duplicate && duplicate !== known)
      throw new UserError(`${duplicate.id} has, or once had, exactly this text. Delete one of the two.`);
    return write(open, known, entry);
  };
  const pitfall = await change(await ownersRepository(), id, rewrite, (warning) => warnings.push(warning));
  warnings.forEach(tell);
  return answer(flags.json, { ...reportOf(pitfall), warnings }, pitfallText(pitfall));
}

async function sync({ json }: Json): Promise<number> {
  const repository = await ownersRepository();
  const warnings = await updateRulesFromPage(repository.commonDir, ownersWorkspace(repository), hostWith(undefined));
  return answer(json, { warnings }, warnings.join('\n') || 'The rules are up to date.');
}

async function remove(id: string, { json }: Json): Promise<number> {
  const repository = await ownersRepository();
  const pitfall = await change(repository, id, ({ ledger, record }) => {
    const known = pitfallIn(ledger, id);
    record({ type: 'pitfall_deleted', id: known.id });
    return known;
  });
  for (const sighting of pitfall.sightings) removeExample(projectFolder(repository.commonDir), sighting);
  const stays =
    pitfall.promoted.length > 0
      ? ` Agents still get its rule in ${pitfall.promoted.join(' and ')}. To remove that too: longhaul remove-rule ${pitfall.id}`
      : '';
  return answer(json, reportOf(pitfall), `Deleted ${pitfall.id}.${stays}`);
}

async function share(id: string, { json }: Json): Promise<number> {
  const entry = entryOf(pitfallIn(projectLedger(await ownersRepository()), id));
  const shared = await changeLedger(sharedFolder(), hostWith(undefined), (open) =>
    write(open, findDuplicate(open.ledger, entry) ?? { id: nextId(open.ledger, 'SP'), count: 1, promoted: [] }, entry),
  );
  return answer(json, shared, `All your projects have it now, as ${shared.id}.`);
}

/** Runs `action` on the shared journal or the project's, whichever the id belongs to. */
function change(
  repository: Repository,
  id: string,
  action: (open: OpenLedger) => Pitfall,
  warn?: (warning: string) => void,
): Promise<Pitfall> {
  return isShared(id)
    ? changeLedger(sharedFolder(), hostWith(undefined), action)
    : changeProject(repository, action, warn);
}

function write(
  open: OpenLedger,
  { id, count, promoted }: Pick<Pitfall, 'id' | 'count' | 'promoted'>,
  entry: Entry,
): Pitfall {
  open.record({ type: 'pitfall_written', id, entry, count, promoted });
  return pitfallIn(open.ledger, id);
}

/** Applies the flags to an entry and validates the result. An empty value clears that part. */
function changed(known: Entry, flags: PartFlags): Entry {
  const entry = entryOf({ ...known, ...flags, paths: refuseBadScope({ allow: flags.path ?? [], forbid: [] }).allow });
  if (!flags.path) entry.paths = known.paths;
  const long = Object.entries(flags).find(([, value]) => String(value).length > MAX_PART)?.[0];
  if (long) throw new UserError(`--${long} is too long: it may have ${MAX_PART} characters.`);
  if (/[\p{L}\p{N}]/u.test(wordingOf(entry))) return entry;
  throw new UserError('A pitfall needs one of --title, --symptom, --cause, --attempts, --fix and --caution.');
}

function reportOf(pitfall: Pitfall): Pitfall & { proposed: boolean } {
  return { ...pitfall, proposed: isProposed(pitfall) };
}

function answer(json: boolean | undefined, value: unknown, text: string): number {
  if (json) printJson(value);
  else print(text);
  return EXIT.success;
}
