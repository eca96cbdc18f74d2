import { readServers } from '../addons/mcp/model/mcp-servers';
import { readTriggers, type Triggers } from '../addons/router/model/trigger-config';
import { DEFAULT_ROUTER_SETTINGS } from '../addons/router/schema/settings';
import { globsOf, typed, valueOf } from '../core/config-values';
import {
  DEFAULT_MAX_COST,
  DEFAULT_OPTIONS,
  DEFAULT_WINDOW,
  Options,
  Price,
  UNPRICED_MAX_TOKENS,
} from '../core/options';
import { readHooks } from '../features/hooks/model/config';
import { entriesOf, type Entry, fieldsOf, isEmpty } from '../lib/data';
import {
  listProblems,
  plainName,
  type Problem,
  quote,
  readSource,
  type Report,
  type SourceFile,
} from '../lib/source-file';
import { didYouMean } from '../lib/suggestion';
import { readYaml } from '../lib/yaml';

/** Every setting that a repository's `config.yaml` may hold, by its path in the file. */
const SETTINGS = {
  'budgets.minutes': 'maxMinutes',
  'budgets.steps': 'maxSteps',
  'budgets.tokens': 'maxTokens',
  'budgets.cost': 'maxCost',
  'budgets.fixRounds': 'maxFixRounds',
  'timeouts.commandSeconds': 'commandSeconds',
  'timeouts.checkSeconds': 'checkSeconds',
  'timeouts.streamIdleSeconds': 'streamIdleSeconds',
  'timeouts.firstByteSeconds': 'firstByteSeconds',
  'timeouts.outageSeconds': 'outageSeconds',
  contextWindow: 'contextWindow',
  outputTokens: 'outputTokens',
  'compaction.share': 'compactShare',
  'compaction.tokens': 'compactTokens',
  'timeouts.backgroundSeconds': 'backgroundSeconds',
  'patrol.driftMinutes': 'driftMinutes',
  'patrol.workAhead': 'workAhead',
  'gate.docs': 'docs',
  'gate.hunkShare': 'hunkShare',
  'snapshots.megabytes': 'snapshotMegabytes',
  keepAwake: 'keepAwake',
  shareMissions: 'shareMissions',
  secrets: 'secrets',
  'worktree.copy': 'copy',
} satisfies Record<string, keyof Options>;

const SECTIONS = ['budgets', 'timeouts', 'compaction', 'patrol', 'gate', 'snapshots', 'worktree'];
const PATHS = [...Object.keys(SETTINGS), ...SECTIONS, 'prices', 'hooks', 'mcp', 'triggers'];
const OWNERS_FLAGS: Record<string, string> = {
  yes: '--yes',
  agent: '--agent',
  fence: '--fence',
  sandbox: '--sandbox',
  provisional: '--provisional',
  askcommands: '--ask-commands',
  allowcommands: '--allow-command',
  allowwrite: '--allow-write',
  allowsecrets: '--allow-secret',
  allowhosts: '--allow-host',
  agenthosts: '--agent-host',
};
const ENDPOINT_OR_KEY = /(url|endpoint|apibase|key|secret|password|token|authorization)$/;

export function readConfig(file: SourceFile): { options: Partial<Options>; problems: Problem[] } {
  const { value, problems } = readSource(file, (text, report) => {
    const data = readYaml(text, report);
    if (data && data.kind !== 'map' && data.kind !== 'none') {
      report(data.line, 'The file must hold settings as "name: value", such as "contextWindow: 128000".');
    }
    return Options.partial().parse(Object.fromEntries(entriesOf(data).flatMap((entry) => read('', entry, report))));
  });
  return { options: value ?? {}, problems: listProblems(problems) };
}

/**
 * Returns the router's triggers, or undefined when the router is off. Mistakes are reported by `readConfig`, not here.
 */
export function triggersIn(file: SourceFile): Triggers | undefined {
  return readSource(file, (text, report) => {
    const value = fieldsOf(readYaml(text, report), ['triggers'])[0]?.value;
    return value && !isEmpty(value) ? readTriggers(value, report) : undefined;
  }).value;
}

export const CONFIG_TEMPLATE = `# Longhaul's settings for this repository. Remove the "# " in front of those you want to change.
# An endpoint or a key never belongs here: others can read this file.

# budgets: # a mission pauses when one is used up
#   minutes: ${DEFAULT_OPTIONS.maxMinutes}
#   steps: ${DEFAULT_OPTIONS.maxSteps} # model requests
#   tokens: ${DEFAULT_OPTIONS.maxTokens} # ${UNPRICED_MAX_TOKENS} if unset and a hosted model has no known price
#   cost: # in US dollars; ${DEFAULT_MAX_COST} if unset. To set it, every model needs a price
#   fixRounds: ${DEFAULT_OPTIONS.maxFixRounds} # after these, a mission that still fails is blocked

# timeouts:
#   commandSeconds: ${DEFAULT_OPTIONS.commandSeconds} # an agent's command
#   backgroundSeconds: ${DEFAULT_OPTIONS.backgroundSeconds} # after these, one with no timeout of its own goes to the background
#   checkSeconds: ${DEFAULT_OPTIONS.checkSeconds} # a check, or a command of services.yaml
#   streamIdleSeconds: ${DEFAULT_OPTIONS.streamIdleSeconds} # silence in the middle of a model's reply
#   firstByteSeconds: ${DEFAULT_OPTIONS.firstByteSeconds} # silence before it
#   outageSeconds: ${DEFAULT_OPTIONS.outageSeconds} # a model that stays unavailable

# contextWindow: # tokens; if unset, from the model's server or the catalogue, or else ${DEFAULT_WINDOW}

# outputTokens: # the most in one reply of a model

# compaction: # between slices, once the context is over either; 0 gives each feature a fresh conversation
#   share: ${DEFAULT_OPTIONS.compactShare} # of the window
#   tokens: ${DEFAULT_OPTIONS.compactTokens}

# patrol:
#   driftMinutes: ${DEFAULT_OPTIONS.driftMinutes} # how often Master judges drift from the goal; 0 for never
#   workAhead: ${DEFAULT_OPTIONS.workAhead} # whether other features go on while one waits for you

# prices: # in US dollars per million tokens, in place of the catalogue's, such as my-model: { input: 3, cached: 0.3, output: 15 }

# keepAwake: ${DEFAULT_OPTIONS.keepAwake} # whether the machine is kept from sleeping while a mission works

# shareMissions: # true lets git see .agent/missions/, so that a clone can resume them; then run "longhaul init"

# hooks: # commands, which get the event as JSON on standard input
#   change: # when code has changed, such as { run: npx tsc --noEmit, paths: [src] }
#   slice: # at each handoff; a failure of this or the last goes back to Development
#   milestone: # when one has passed
#   owner: # when you are needed
#   end: # when the mission is done or stopped

# mcp: # servers that a mission can be given with --mcp, such as docs: { command: npx, args: [docs-server] }

# triggers: # turns on the router, "longhaul serve", which starts missions from events
#   inbox: true
#   allow: [] # whose requests start work besides yours, such as [github:LOGIN, slack:USER_ID]
#   missions: ${DEFAULT_ROUTER_SETTINGS.missions} # how many work at once

# gate:
#   docs: ${DEFAULT_OPTIONS.docs} # whether the agents are reminded to update the docs
#   hunkShare: ${DEFAULT_OPTIONS.hunkShare} # of the working time, for taking changes back to see whether a test fails; 0 for never

# secrets: [] # files that no model may read, besides .env and keys, such as [config/prod.yaml, "*.sqlite"]

# snapshots:
#   megabytes: ${DEFAULT_OPTIONS.snapshotMegabytes} # for each mission

# worktree:
#   copy: [] # ignored files that a mission's own worktree gets too, such as [.env]
`;

function read(section: string, entry: Entry, report: Report): [keyof Options, unknown][] {
  const { line, value } = entry;
  const written = section + entry.key;
  const path = PATHS.find((known) => plainName(known) === plainName(written));
  const option = Object.entries(SETTINGS).find(([known]) => known === path)?.[1];
  if (path === undefined) refuse(written, entry, report);
  else if (isEmpty(value)) return [];
  else if (option === 'secrets' || option === 'copy') return [[option, globsOf(entry, report)]];
  else if (option) {
    const setting = valueOf(path, value, Options.required().shape[option], report);
    return setting === undefined ? [] : [[option, setting]];
  } else if (path === 'hooks') return [['hooks', readHooks(value, report)]];
  // This section is only checked here. It defines the servers, and the owner chooses among them for each mission.
  else if (path === 'mcp') readServers(value, report);
  // This section is only checked here. Triggers belong to the router, and are not a mission's options.
  else if (path === 'triggers') readTriggers(value, report);
  else if (value.kind !== 'map') report(line, `"${path}" must hold indented lines of "name: value".`);
  else if (path === 'prices') return [['prices', Object.fromEntries(value.entries.flatMap((e) => priceOf(e, report)))]];
  else return value.entries.flatMap((inner) => read(`${path}.`, inner, report));
  return [];
}

function refuse(written: string, entry: Entry, report: Report): void {
  const name = plainName(entry.key);
  const secrets = [entry, ...entriesOf(entry.value)].filter(({ key }) => ENDPOINT_OR_KEY.test(plainName(key)));
  const suggestion = suggestionFor(written, name);
  if (secrets.length > 0 && !suggestion) {
    for (const { key, line } of secrets) {
      report(
        line,
        `${quote(key)} does not belong in a repository's file. Remove it, and set OPENAI_BASE_URL and OPENAI_API_KEY, ` +
          'or run "Longhaul: Set Up Model" in the editor.',
      );
    }
  } else if (Object.hasOwn(OWNERS_FLAGS, name)) {
    report(
      entry.line,
      `A repository cannot set "${entry.key}". Remove it, and pass ${OWNERS_FLAGS[name]} when you start a mission.`,
    );
  } else if (/^(models?|providers?)$/.test(name)) {
    report(entry.line, 'A repository cannot choose the model. Set LONGHAUL_MODEL, or run "Longhaul: Set Up Model".');
  } else {
    report(entry.line, `${quote(written)} is not a setting.${suggestion || ` The settings are ${PATHS.join(', ')}.`}`);
  }
}

/** Suggests the right name for a setting that is misspelt, in the wrong section, or named like a command-line flag. */
function suggestionFor(written: string, name: string): string {
  const moved = Object.entries(SETTINGS).find(
    ([path, option]) => plainName(option) === name || plainName(path).endsWith(`.${name}`),
  );
  return moved ? ` Did you mean "${moved[0]}"?` : didYouMean(written.slice(0, 100), PATHS);
}

function priceOf({ key: model, line, value }: Entry, report: Report): [string, Price][] {
  const parts = entriesOf(value).map(({ key, value }) => [plainName(key), typed(value)]);
  const price = Price.strict().safeParse(Object.fromEntries(parts));
  if (price.success) return [[model, price.data]];
  report(
    line,
    `The price of ${quote(model)} must be like { input: 3, cached: 0.3, output: 15 }; "cached" is optional.`,
  );
  return [];
}
