import { globsOf } from '../../../core/config-values';
import {
  type Data,
  entriesOf,
  type Entry,
  fieldsOf,
  itemsOf,
  secondsIn,
  textField,
  textOf,
  unknownEntries,
} from '../../../lib/data';
import { plainName, quote, type Report } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { oneLine } from '../../../lib/text';
import { Hook, Moment, notifies, NOTIFY_SECONDS } from '../schema/hook';

/** The accepted names of each moment, after any leading "on", "at", "after", "post" or "when" is removed. */
const SPELLINGS: Record<Moment, RegExp> = {
  change: /^((code|files?)?(changes?|changed|edits?)|save|write)$/,
  slice: /^((endof)?(slice|feature)s?(end|ended|done|finished|complete|completed)?|(before)?handoff)$/,
  milestone: /^(endof)?milestones?(end|done|passed|sealed|complete|completed)?$/,
  owner: /^((owner|human|person|input|attention)(is)?(needed)?|needs?(owner|you|me|human|person|input|attention))$/,
  end: /^(mission)?(the)?(end|ended|finish|finished|done|complete|completed)$/,
};

const FIELDS = {
  run: ['run', 'command', 'cmd', 'script'],
  paths: ['paths', 'path', 'files', 'globs', 'glob'],
  timeout: ['timeout', 'timeoutSeconds'],
  name: ['name'],
};
const MOMENT_FIELDS = ['on', 'event', 'when'];
const MAX_HOOKS = 50;
const EXAMPLE = 'such as "slice: npm run lint"';

/** Parses the hooks' configuration: either a map from moments to hooks, or a list of hooks that each name a moment. */
export function readHooks(data: Data, report: Report): Hook[] {
  const hooks = itemsOf(data).flatMap((item) => {
    if (item.kind !== 'map') report(item.line, `A hook needs its moment, ${EXAMPLE}.`);
    const [on] = fieldsOf(item, MOMENT_FIELDS);
    if (!on) return entriesOf(item).flatMap((entry) => hooksAt(entry, report));
    const entries = entriesOf(item).filter((entry) => entry !== on);
    return hooksAt({ key: textOf(on.value) ?? '', line: on.line, value: { ...item, kind: 'map', entries } }, report);
  });
  if (hooks.length > MAX_HOOKS) report(data.line, `There are more than ${MAX_HOOKS} hooks. Join some in a script.`);
  const kept = hooks.slice(0, MAX_HOOKS);
  return kept.map((hook, index) =>
    kept.slice(0, index).some(({ name }) => name === hook.name)
      ? { ...hook, name: `${hook.name} #${index + 1}` }
      : hook,
  );
}

function hooksAt({ key, line, value }: Entry, report: Report): Hook[] {
  const name = plainName(key).replace(/^(on|after|at|post|when)(?!tention)/, '');
  const on = Moment.options.find((moment) => SPELLINGS[moment].test(name));
  if (on) return itemsOf(value).flatMap((item) => hookOf(on, item, report) ?? []);
  const suggestion = didYouMean(name.slice(0, 100), Moment.options);
  report(line, `${quote(key)} is not a moment for a hook.${suggestion || ` They are ${Moment.options.join(', ')}.`}`);
  return [];
}

function hookOf(on: Moment, data: Data, report: Report): Hook | undefined {
  const [unknown] = unknownEntries(data, Object.values(FIELDS).flat());
  if (unknown) {
    const advice = /\s/.test(unknown.key)
      ? 'Put a command in quotes if it holds ": ".'
      : 'It takes run, paths, timeout and name.';
    report(unknown.line, `${quote(unknown.key)} is not part of a hook. ${advice}`);
    return undefined;
  }
  const run = (textOf(data) ?? textField(data, FIELDS.run, report))?.trim();
  if (!run) {
    report(data.line, 'A hook needs a command, as text or under "run".');
    return undefined;
  }
  const [paths] = fieldsOf(data, FIELDS.paths);
  const [timeout] = fieldsOf(data, FIELDS.timeout);
  return {
    on,
    name: oneLine(textField(data, FIELDS.name, report) ?? '', 80) || `${on}: ${oneLine(run, 60)}`,
    run,
    paths: paths ? pathsOf(on, paths, report) : [],
    ...(timeout && { timeout: secondsOf(on, timeout, report) }),
  };
}

function pathsOf(on: Moment, entry: Entry, report: Report): string[] {
  if (on !== 'change' && on !== 'slice') report(entry.line, 'Only hooks on "change" and "slice" take paths.');
  return globsOf(entry, report);
}

function secondsOf(on: Moment, { line, value }: Entry, report: Report): number | undefined {
  const { data: seconds } = Hook.shape.timeout.safeParse(secondsIn(textOf(value)));
  if (seconds === undefined) report(line, 'A hook\'s timeout must be a time such as 90, "90s" or "2m".');
  else if (notifies({ on }) && seconds > NOTIFY_SECONDS.most) {
    report(line, `The runner waits for a hook on "${on}", so its timeout must be at most ${NOTIFY_SECONDS.most} s.`);
  }
  return seconds;
}
