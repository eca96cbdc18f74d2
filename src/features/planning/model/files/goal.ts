import { isMap, isScalar, stringify } from 'yaml';
import type { Goal, Scope } from '../../../../core/plan';
import { joinScopes } from '../../../../core/scope';
import { type Data, entriesOf, fieldsOf, itemsOf, textOf } from '../../../../lib/data';
import { codeBlock, linesOf } from '../../../../lib/read-markdown';
import { plainName, quote, type Report } from '../../../../lib/source-file';
import { didYouMean } from '../../../../lib/suggestion';
import { grouped, oneLine } from '../../../../lib/text';
import { parseYaml, readYaml } from '../../../../lib/yaml';
import { scopeLabel, sideOf } from './scope-labels';
import { type ScopeLine, scopeLines } from './scope-lines';
import { isClearlyPaths, pathsIn, writePath } from './scope-paths';
import { titleOf } from './title';

const KEYS = ['allowed_changes', 'disallowed_changes'];
const MAX_PATHS = 1000;
/** This is a top-level heading so that it ends any scope section above it. */
const FROM_FRONT_MATTER = '# Notes from the front matter';

/** Parses a goal file. The scope comes from both the front matter and labelled lines in the text. */
export function readGoal(written: string, report: Report): Goal {
  const { yaml, body } = splitFrontMatter(written);
  const front = readYaml(yaml, report);
  const lines = linesOf(body, report);
  const field = (...names: string[]): string =>
    fieldsOf(front, names).flatMap(({ value }) => textOf(value) ?? [])[0] ?? '';

  const words =
    body.replace(/^\s*\n/, '').trimEnd() || field('goal', 'objective', 'description', '目标', 'title').trim();
  const title = oneLine(field('title')) || titleOf(body.trim() ? lines : linesOf(words, report));
  if (title === '') report(undefined, 'The goal is empty. Say what the mission should achieve.');
  const scope = scopeOf([...frontMatterScope(front, report), ...scopeLines(lines)], report);
  return { title, text: [words, front && otherKeys(yaml)].filter(Boolean).join('\n\n'), scope };
}

export function writeGoal({ title, text, scope }: Goal): string {
  const front = {
    title: oneLine(title),
    allowed_changes: scope.allow.map(writePath),
    disallowed_changes: scope.forbid.map(writePath),
  };
  return `---\n${stringify(front, { lineWidth: 0 })}---\n\n${text.trimEnd()}\n`;
}

/** Splits off the YAML front matter, which may follow a title. Both parts are padded to keep their line numbers. */
function splitFrontMatter(text: string): { yaml: string; body: string } {
  const lines = text.split('\n');
  const start = lines.findIndex((line) => line.trim() === '---');
  const end = lines.findIndex((line, index) => index > start && /^(---|\.\.\.)$/.test(line.trimEnd()));
  const above = lines.slice(0, start).filter((line) => line.trim() !== '');
  const inside = start < 0 || end < 0 ? [] : lines.slice(start + 1, end);
  const first = inside.find((line) => !/^\s*(#|$)/.test(line)) ?? '';
  // Ordinary text between two horizontal rules looks like front matter, so check that the content is YAML.
  const isYaml =
    above.length === 0
      ? /^\s*(["']?[\p{L}_][\p{L}\d_ -]{0,40}["']?:(\s|$)|\{)/u.test(first)
      : above.length <= 3 && inside.some((line) => /^(dis)?allowed[_-]?changes:/i.test(line)) && /^\w+:/.test(first);
  if (!isYaml) return { yaml: '', body: text };
  return {
    yaml: '\n'.repeat(start + 1) + inside.join('\n'),
    body: lines.map((line, index) => (index >= start && index <= end ? '' : line)).join('\n'),
  };
}

function frontMatterScope(front: Data | undefined, report: Report): ScopeLine[] {
  const nested = entriesOf(front).flatMap(({ key, value }) =>
    entriesOf(value).flatMap((entry) => {
      if (!scopeLabel(key)) return KEYS.map(plainName).includes(plainName(entry.key)) ? [entry] : [];
      return /^included?$/i.test(entry.key) ? { ...entry, key } : entry;
    }),
  );
  return [...entriesOf(front), ...nested].flatMap(({ key, line, value }) => {
    const hasPath = itemsOf(value).some((item) => isClearlyPaths(textOf(item) ?? ''));
    const side = hasPath ? scopeLabel(key)?.side : sideOf(key);
    const isNear =
      /^((dis)?allow|forbid).*(change|edit|path|file|dir)/i.test(key) || didYouMean(key.slice(0, 30), KEYS);
    if (!side && isNear && value.kind === 'list') {
      report(line, `${quote(key)} is not read as scope. Use "allowed_changes" or "disallowed_changes".`);
    }
    if (!side) return [];
    return itemsOf(value).flatMap((item) => {
      if (item.kind !== 'text') report(item.line, `${quote(key)} must be a list of paths, such as ["src/cart/"].`);
      const texts = textOf(item)?.split('\n') ?? [];
      return texts.map((text) => ({ side, number: item.line, text, isOneEntry: value.kind === 'list' }));
    });
  });
}

function scopeOf(lines: ScopeLine[], report: Report): Scope {
  const found = { allow: new Set<string>(), forbid: new Set<string>() };
  for (const { side, number, text, isOneEntry } of lines) {
    const paths = pathsIn(text, isOneEntry);
    if (!paths) {
      report(
        number,
        `${quote(text)} cannot be read as ${side === 'allow' ? 'allowed' : 'forbidden'} paths. Write paths inside the ` +
          'repository, such as src/payments/ or *.sql, with commas between them and backticks around one that has ' +
          'spaces. Put a remark in parentheses, an exception in the other list, and other wishes in the text of the goal.',
      );
    }
    for (const path of paths ?? []) found[side].add(path);
    if (found.allow.size + found.forbid.size > MAX_PATHS) {
      report(number, `The scope has more than ${grouped(MAX_PATHS)} paths. Name their folders instead.`);
      break;
    }
  }
  return joinScopes({ allow: [...found.allow].slice(0, MAX_PATHS), forbid: [...found.forbid].slice(0, MAX_PATHS) });
}

/** Formats the remaining front matter keys as goal text, so that models see them and `writeGoal` preserves them. */
function otherKeys(yaml: string): string {
  const document = parseYaml(yaml, () => undefined)?.document;
  if (!document || !isMap(document.contents)) return '';
  const isRead = (key: string): boolean => plainName(key) === 'title' || sideOf(key) !== undefined;
  document.contents.items = document.contents.items.filter(({ key }) => !(isScalar(key) && isRead(String(key.value))));
  if (document.contents.items.length === 0) return '';
  const rest = document.toString({ lineWidth: 0, verifyAliasOrder: false }).trim();
  return `${FROM_FRONT_MATTER}\n\n${codeBlock('yaml', rest)}`;
}
