import * as z from 'zod';
import { globsOf, valueOf } from '../../../core/config-values';
import { refuseBadScope } from '../../../core/scope';
import {
  type Data,
  entriesOf,
  type Entry,
  fieldsOf,
  itemsOf,
  namesOf,
  textField,
  textOf,
  unknownEntries,
} from '../../../lib/data';
import { plainName, quote, type Report } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { messageOf } from '../../../lib/user-error';
import { MachineName } from '../../remote/schema/machine';
import type { ChannelSettings } from '../schema/channel-settings';
import { DEFAULT_ROUTER_SETTINGS, type Match, type RouterSettings, type Rule } from '../schema/settings';
import { Source, Trigger } from '../schema/trigger';
import { CHANNEL_KEYS, readChannelSettings } from './channel-config';

/** The `triggers:` section of the config. */
export interface Triggers extends RouterSettings {
  channels: ChannelSettings;
}

const count = z.number().int().min(1);
const VALUES = {
  passThrough: z.boolean(),
  batch: count.max(100),
  words: count.min(30).max(2000),
  missions: count.max(64),
  push: z.boolean(),
  pullRequests: z.boolean(),
  ciRounds: z.number().int().min(0).max(20),
};
const BUDGET = { tokens: count, cost: z.number().positive() };
const AHEAD = { tokens: count, steps: count, minutes: z.number().positive() };
const OTHERS = ['inbox', 'allow', 'ignore', 'only', 'rules', 'guidance', 'budget', 'ahead', 'remote', 'base'];

const MATCH_NAMES: Record<keyof Match, string[]> = {
  source: ['source'],
  kind: ['kind'],
  place: ['repository', 'channel', 'schedule'],
  sender: ['sender'],
  label: ['label', 'labels'],
};
const MATCH_KEYS = Object.values(MATCH_NAMES).flat();
const RULE_KEYS = ['name', 'do', 'when', 'ahead', 'machine', 'allow', 'forbid', ...MATCH_KEYS];
const NEEDING_VALUES = ['when', 'allow', ...MATCH_KEYS];
const CHOICES: Partial<Record<string, readonly string[]>> = {
  source: Source.options,
  kind: Trigger.shape.kind.options,
};
const MAX_ITEMS = 100;
const MAX_TEXT = 8000;

export function readTriggers(data: Data, report: Report): Triggers {
  reportUnknownKeys('triggers', data, [...Object.keys(VALUES), ...OTHERS, ...CHANNEL_KEYS], report);
  const [inbox] = fieldsOf(data, ['inbox']);
  if (inbox && valueOf('triggers.inbox', inbox.value, z.boolean(), report) === false) {
    report(inbox.line, 'The Inbox is there whenever the router is. To turn the router off, remove "triggers".');
  }
  const section = <Shape extends Record<string, z.ZodType>>(name: string, shape: Shape): Values<Shape> => {
    const value = fieldsOf(data, [name])[0]?.value;
    if (value) reportUnknownKeys(`triggers.${name}`, value, Object.keys(shape), report);
    return valuesOf(`triggers.${name}`, value, shape, report);
  };
  const matches = (name: string): Match[] =>
    listOf(data, name, report).map((item) => {
      reportUnknownKeys(`triggers.${name}`, item, MATCH_KEYS, report);
      return matchOf(item, report, true);
    });
  const values = valuesOf('triggers', data, VALUES, report);
  if (values.pullRequests && values.push === false) {
    report(
      fieldsOf(data, ['push'])[0]?.line,
      'A pull request needs its branch pushed. Remove "push: false" or "pullRequests".',
    );
  }
  return {
    ...DEFAULT_ROUTER_SETTINGS,
    ...values,
    allow: fieldsOf(data, ['allow']).flatMap((entry) => peopleOf(entry, report)),
    ignore: matches('ignore'),
    only: matches('only'),
    rules: rulesOf(listOf(data, 'rules', report), report),
    guidance: wordsOf(data, 'guidance', report) ?? '',
    budget: { ...DEFAULT_ROUTER_SETTINGS.budget, ...section('budget', BUDGET) },
    ahead: { ...DEFAULT_ROUTER_SETTINGS.ahead, ...section('ahead', AHEAD) },
    remote: gitNameOf(data, 'remote', report) ?? DEFAULT_ROUTER_SETTINGS.remote,
    base: gitNameOf(data, 'base', report),
    channels: readChannelSettings(entriesOf(data), report),
  };
}

type Values<Shape> = { [Name in keyof Shape]?: z.output<Shape[Name]> };

function valuesOf<Shape extends Record<string, z.ZodType>>(
  path: string,
  data: Data | undefined,
  shape: Shape,
  report: Report,
): Values<Shape> {
  const values = Object.entries(shape).flatMap(([name, schema]) =>
    fieldsOf(data, [name]).map(({ value }) => [name, valueOf(`${path}.${name}`, value, schema, report)]),
  );
  return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as Values<Shape>;
}

/** Reports every unknown key. Ignoring a misspelt condition would make a rule match more than it should. */
function reportUnknownKeys(path: string, data: Data, known: readonly string[], report: Report): void {
  if (data.kind !== 'map')
    report(data.line, `"${path}" must hold lines of "name: value". It takes ${known.join(', ')}.`);
  for (const { key, line } of unknownEntries(data, known)) {
    if (/(url|endpoint|key|secret|password|token|model)$/.test(plainName(key)) && !known.includes(`${key}s`)) {
      report(line, `${quote(key)} does not belong in a repository's file. Give it to "longhaul serve" as a variable.`);
    } else {
      const advice = didYouMean(key.slice(0, 100), [...known]) || ` It takes ${known.join(', ')}.`;
      report(line, `${quote(key)} is not part of "${path}".${advice}`);
    }
  }
}

function listOf(data: Data, name: string, report: Report): Data[] {
  const items = fieldsOf(data, [name]).flatMap(({ value }) => itemsOf(value));
  const excess = items[MAX_ITEMS];
  if (excess) report(excess.line, `"triggers.${name}" has more than ${MAX_ITEMS} entries.`);
  return items.slice(0, MAX_ITEMS);
}

function peopleOf(entry: Entry, report: Report): string[] {
  return namesOf(entry, report).flatMap((written) => {
    const [, source, sender] = /^(github|slack|feishu|webhook):\s*@?([^\s*]+)$/i.exec(written) ?? [];
    if (source && sender) return `${source.toLowerCase()}:${sender}`;
    report(
      entry.line,
      `${quote(written)} does not name one person. Write github:LOGIN, slack:USER_ID or feishu:OPEN_ID, with no space or "*".`,
    );
    return [];
  });
}

function matchOf(data: Data, report: Report, needsOne: boolean): Match {
  const match: Match = {};
  for (const [field, names] of Object.entries(MATCH_NAMES)) {
    const entries = fieldsOf(data, names);
    if (entries.length === 0) continue;
    const choices = CHOICES[field];
    const patterns = entries.flatMap((entry) => patternsOf(entry, report));
    const wrong = choices && patterns.find((each) => !choices.includes(each.toLowerCase()));
    if (wrong) report(entries[0]?.line, `${quote(wrong)} is no ${field}. They are ${choices.join(', ')}.`);
    Object.assign(match, { [field]: choices ? patterns.map((each) => each.toLowerCase()) : patterns });
  }
  if (fieldsOf(data, ['schedule']).length > 0) match.source ??= ['schedule'];
  // A blank condition, "when" or "allow" would make a rule do more than its writer meant.
  const blank = entriesOf(data).find(({ key, value }) => isBlank(value) && NEEDING_VALUES.includes(plainName(key)));
  if (blank) report(blank.line, `${quote(blank.key)} has no value. Put one that begins with "#" or "*" in quotes.`);
  else if (needsOne && data.kind === 'map' && Object.keys(match).length === 0) {
    report(data.line, `This would fit every event. Give one of ${MATCH_KEYS.join(', ')}.`);
  }
  return match;
}

/** Normalises senders and places to the spelling that the channels use, since any other would match nothing. */
function patternsOf(entry: Entry, report: Report): string[] {
  const key = plainName(entry.key);
  return namesOf(entry, report).map((name) => {
    if (key === 'channel' && name.startsWith('#')) {
      report(entry.line, `${quote(name)} is a channel's name. Give its id, such as C024BE91L.`);
    }
    if (key === 'repository') return name.replace(/^https:\/\/github\.com\/|(\.git)?\/?$/g, '');
    return key === 'sender' ? name.replace(/^(\w+:)?\s*@?/, '$1') : name;
  });
}

function isBlank(value: Data): boolean {
  return itemsOf(value).every((item) => textOf(item)?.trim() === '');
}

function rulesOf(items: Data[], report: Report): Rule[] {
  const names = new Set<string>();
  return items.map((item, index) => {
    reportUnknownKeys('triggers.rules', item, RULE_KEYS, report);
    const name = textField(item, ['name'], report)?.trim().slice(0, 80) || `rule-${index + 1}`;
    if (names.has(name)) report(item.line, `Two rules are named ${quote(name)}.`);
    names.add(name);
    const [when, order] = [wordsOf(item, 'when', report), wordsOf(item, 'do', report)];
    if (!order && item.kind === 'map')
      report(item.line, `The rule ${quote(name)} needs "do": the goal of its missions.`);
    const machine = textField(item, ['machine'], report);
    if (machine !== undefined && !MachineName.safeParse(machine).success) {
      report(item.line, `${quote(machine)} is not a machine's name. A rule holds only the name, such as "laptop".`);
    }
    const globs = (side: string): string[] => fieldsOf(item, [side]).flatMap((entry) => globsOf(entry, report));
    const scope = { allow: globs('allow'), forbid: globs('forbid') };
    if (scope.allow.some((glob) => /^(github|slack|feishu|webhook):/i.test(glob))) {
      report(item.line, 'A rule\'s "allow" lists paths. Name a person with "sender".');
    }
    try {
      refuseBadScope(scope);
    } catch (error) {
      report(item.line, messageOf(error));
    }
    const { ahead = false } = valuesOf('triggers.rules', item, { ahead: z.boolean() }, report);
    return { name, match: matchOf(item, report, !when), when, do: order ?? '', isAhead: ahead, machine, scope };
  });
}

/** Reads a field that is either one string or a list of sentences. */
function wordsOf(data: Data, name: string, report: Report): string | undefined {
  const [field] = fieldsOf(data, [name]);
  if (!field) return undefined;
  const texts = itemsOf(field.value).map(textOf);
  const text = texts.join('\n').trim();
  if (texts.includes(undefined)) report(field.line, `"${name}" must be text. Put it in quotes if it holds ": ".`);
  if (text.length > MAX_TEXT) report(field.line, `"${name}" is over the limit of ${MAX_TEXT} characters.`);
  return text || undefined;
}

function gitNameOf(data: Data, name: string, report: Report): string | undefined {
  const text = textField(data, [name], report)?.trim();
  if (text === undefined || /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_./-]{0,199}$/u.test(text)) return text;
  const example = name === 'remote' ? 'origin' : 'main';
  report(fieldsOf(data, [name])[0]?.line, `"triggers.${name}" must be a name such as "${example}", never an address.`);
  return undefined;
}
