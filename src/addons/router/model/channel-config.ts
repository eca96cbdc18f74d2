import * as z from 'zod';
import { typed, valueOf } from '../../../core/config-values';
import { type Data, type Entry, fieldsOf, itemsOf, namesOf, textField, unknownEntries } from '../../../lib/data';
import { plainName, quote, type Report } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import {
  type ChannelSettings,
  type GitHubSettings,
  NO_CHANNELS,
  type Schedule,
  type Service,
  SERVICES,
} from '../schema/channel-settings';

export const CHANNEL_KEYS = ['listen', 'github', 'slack', 'feishu', 'webhook', 'schedules'];

const MAX_REPOSITORIES = 20;
const MAX_SCHEDULES = 50;
const REPOSITORY = /^(?:https:\/\/github\.com\/)?([\w-]+\/(?!\.+$)[\w.-]+?)(?:\.git)?\/?$/;
const CRON = /^(@(hourly|daily|weekly|monthly|yearly)|\S+( \S+){4})$/;
const SECRET_OR_ENDPOINT_KEY = /(url|endpoint|host|key|secret|password|token|appid)$/;

/** Reads the channel settings from the entries under `triggers:`. Keys outside CHANNEL_KEYS are ignored. */
export function readChannelSettings(entries: Entry[], report: Report): ChannelSettings {
  const field = (name: string): Entry | undefined => fieldsOf({ kind: 'map', line: 0, entries }, [name])[0];
  const [listen, github, schedules] = [field('listen'), field('github'), field('schedules')];
  return {
    port: (listen && portOf(listen, report)) ?? NO_CHANNELS.port,
    ...(github && typed(github.value) !== false && { github: githubOf(github, report) }),
    slack: isOn('slack', field('slack'), report),
    feishu: isOn('feishu', field('feishu'), report),
    webhook: isOn('webhook', field('webhook'), report),
    schedules: schedules ? schedulesOf(schedules.value, report) : [],
  };
}

function portOf({ line, value }: Entry, report: Report): number | undefined {
  const { data: port } = z.int().min(0).max(65535).safeParse(typed(value));
  if (port === undefined) {
    report(line, '"listen" must be a port, such as 8787. Only LONGHAUL_LISTEN_HOST can choose another address.');
  }
  return port;
}

function isOn(service: Service, entry: Entry | undefined, report: Report): boolean {
  const value = entry ? typed(entry.value) : false;
  if (typeof value !== 'boolean') report(entry?.line, `"${service}" must be true or false. ${adviceFor(service)}`);
  return value === true;
}

function adviceFor(service: Service): string {
  return `Secrets and endpoints never belong in a repository's file: set ${SERVICES[service].required.join(', ')}.`;
}

function githubOf(entry: Entry, report: Report): GitHubSettings {
  const { line, value } = entry;
  reportUnknownKeys(value, ['repositories', 'repository', 'pollSeconds', 'mention'], report, adviceFor('github'));
  const lists = value.kind === 'map' ? fieldsOf(value, ['repositories', 'repository']) : [entry];
  const written = lists.flatMap((list) => namesOf(list, report).map((name) => ({ name, line: list.line })));
  if (written.length === 0) report(line, '"github" needs its repositories, such as "repositories: [acme/shop]".');
  if (written.length > MAX_REPOSITORIES) report(line, `There are more than ${MAX_REPOSITORIES} repositories.`);
  const repositories = written.slice(0, MAX_REPOSITORIES).flatMap(({ name, line }) => {
    const repository = REPOSITORY.exec(name.slice(0, 300))?.[1];
    if (!repository) report(line, `${quote(name)} is not a repository. Write its owner and name, as in "acme/shop".`);
    return repository ?? [];
  });
  const [poll] = fieldsOf(value, ['pollSeconds']);
  const seconds = poll && valueOf('github.pollSeconds', poll.value, z.number().min(0).max(86_400), report);
  const mention = textField(value, ['mention'], report)?.trim().replace(/^@/, '') ?? 'longhaul';
  if (!/^[\w-]{1,39}$/.test(mention)) report(line, '"mention" must be one word, such as longhaul.');
  return { repositories: [...new Set(repositories)], pollSeconds: typeof seconds === 'number' ? seconds : 60, mention };
}

function schedulesOf(data: Data, report: Report): Schedule[] {
  const items = itemsOf(data);
  if (items.length > MAX_SCHEDULES) report(data.line, `There are more than ${MAX_SCHEDULES} schedules.`);
  const schedules = new Map<string, Schedule>();
  for (const item of items.slice(0, MAX_SCHEDULES)) {
    const schedule = scheduleOf(item, report);
    if (!schedule) continue;
    if (schedules.has(schedule.name)) report(item.line, `Two schedules are named ${quote(schedule.name)}.`);
    else schedules.set(schedule.name, schedule);
  }
  return [...schedules.values()];
}

function scheduleOf(data: Data, report: Report): Schedule | undefined {
  const keys = ['name', 'cron', 'text', 'timezone'];
  reportUnknownKeys(data, [...keys, 'catchUp'], report);
  const [name, written, text, timezone] = keys.map((key) => textField(data, [key], report)?.trim());
  const cron = written?.replace(/\s+/g, ' ');
  const [catchUp] = fieldsOf(data, ['catchUp']);
  if (!name || !cron || !text) {
    const example = '{ name: nightly, cron: "0 3 * * *", text: Fix the tests that fail. }';
    report(data.line, `A schedule needs a name, a cron and a text, as in ${example}.`);
  } else if (!CRON.test(cron)) {
    report(data.line, `${quote(cron)} needs five fields: minute, hour, day, month and weekday, as in "0 3 * * 1-5".`);
  } else if (timezone && !isTimezone(timezone)) {
    report(data.line, `${quote(timezone)} is not a time zone. Write one such as Asia/Shanghai.`);
  } else {
    const makesUp = !catchUp || valueOf('catchUp', catchUp.value, z.boolean(), report) !== false;
    return { name, cron, text, ...(timezone && { timezone }), catchUp: makesUp };
  }
  return undefined;
}

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

function reportUnknownKeys(data: Data, known: string[], report: Report, aboutSecrets?: string): void {
  for (const { key, line } of unknownEntries(data, known)) {
    const advice =
      aboutSecrets && SECRET_OR_ENDPOINT_KEY.test(plainName(key))
        ? ` ${aboutSecrets}`
        : didYouMean(key.slice(0, 100), known) || ` The settings here are ${known.join(', ')}.`;
    report(line, `${quote(key)} is not a setting.${advice}`);
  }
}
