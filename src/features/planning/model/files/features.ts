import type { Feature, FeatureStatus } from '../../../../core/plan';
import { type Data, entriesOf, fieldsOf, itemsOf, namesOf, textField, textOf } from '../../../../lib/data';
import { readJson } from '../../../../lib/json';
import { MAX_NAME_LENGTH, plainName, quote, type Report } from '../../../../lib/source-file';
import { didYouMean } from '../../../../lib/suggestion';
import { grouped } from '../../../../lib/text';

const MAX_FEATURES = 2000;
const DEFAULT_MILESTONE = 'main';

/** The accepted spellings of each field of a feature. */
const NAMES = {
  id: ['id', 'featureId', 'name'],
  milestone: ['milestone', 'milestoneId'],
  description: ['description', 'desc', 'summary', 'title', 'name'],
  dependsOn: ['dependsOn', 'blockedBy'],
  // "dependencies" may name packages and not features, so it is read as free text.
  preconditions: ['preconditions', 'prerequisites', 'dependencies', 'deps', 'requires'],
  expectedBehavior: ['expectedBehavior', 'expectedBehaviour', 'expectedBehaviors', 'acceptanceCriteria'],
  verificationSteps: ['verificationSteps', 'verification'],
  fulfills: ['fulfills', 'fulfils', 'assertions'],
  status: ['status', 'state'],
} satisfies Record<keyof Feature, string[]>;

const STATUSES: [FeatureStatus, RegExp][] = [
  [
    'pending',
    /^(|pending|todo|planned|open|new|ready|queued|backlog|notstarted|blocked|failed|failing|待办|待处理|未开始|未完成)$/,
  ],
  ['in_progress', /^(inprogress|active|started|running|doing|wip|partial|paused|inreview|进行中)$/],
  ['completed', /^(completed?|done|finished|pass(ed|es|ing)|implemented|verified|validated|已?完成)$/],
  ['cancelled', /^(cancell?ed|skipped|dropped|superseded|obsolete|wontdo|已?取消)$/],
];

/** A feature's raw data, with the id and milestone implied by its position in the file. */
interface RawFeature {
  data: Data;
  id?: string;
  milestone?: string;
}

/** Parses features.json. The returned `lines` has the line number of each feature. */
export function readFeatures(text: string, report: Report): { features: Feature[]; lines: number[] } | undefined {
  if (isOverLimit(plainCount(text), report)) return undefined;
  const root = readJson(text, report);
  if (!root) return undefined;
  const written = root.kind === 'list' ? listed(root) : inObject(root, report);
  if (isOverLimit(written.length, report)) return undefined;
  if (written.length === 0) {
    report(root.line, 'The file has no features. Write {"features": [{"id": "cart", "description": "..."}]}.');
  }
  const read = written.flatMap((one) => {
    const feature = parseFeature(one, report);
    return feature ? [{ feature, line: (fieldsOf(one.data, NAMES.id)[0] ?? one.data).line }] : [];
  });
  const ids = new Set(read.map(({ feature }) => feature.id));
  // If a milestone is spelt in several ways, the first spelling wins.
  const milestones = new Map(
    read.map(({ feature: { milestone } }) => [milestoneKey(milestone), milestone] as const).reverse(),
  );
  const features = read.map(({ feature }) => {
    const milestone = milestones.get(milestoneKey(feature.milestone)) ?? feature.milestone;
    const awaited = feature.preconditions.map((prose) => prose.trim()).filter((prose) => ids.has(prose));
    return { ...feature, milestone, dependsOn: [...new Set([...feature.dependsOn, ...awaited])] };
  });
  return { features, lines: read.map(({ line }) => line) };
}

export function writeFeatures(features: Feature[]): string {
  return `${JSON.stringify({ features }, ['features', ...Object.keys(NAMES)], 2)}\n`;
}

/** Normalises a milestone name for comparison, ignoring case, full-width letters and a final full stop. */
function milestoneKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.。]$/, '');
}

function isOverLimit(count: number, report: Report): boolean {
  if (count <= MAX_FEATURES) return false;
  report(
    undefined,
    `The file has ${grouped(count)} features, over the limit of ${grouped(MAX_FEATURES)}. Split the mission.`,
  );
  return true;
}

/**
 * Counts features with `JSON.parse`, which rejects a huge file much faster than the parser that tracks line numbers.
 */
function plainCount(text: string): number {
  try {
    const root = JSON.parse(text) as { features?: unknown };
    const list = Array.isArray(root) ? root : root.features;
    return Array.isArray(list) ? list.filter((item) => item !== null).length : 0;
  } catch {
    return 0;
  }
}

function inFeatures(holder: Data): RawFeature[] {
  return fieldsOf(holder, ['features']).flatMap(({ value }) => listed(value));
}

/** Collects the features of a root object. A milestone may contain its features, or list their ids. */
function inObject(root: Data, report: Report): RawFeature[] {
  const members = fieldsOf(root, ['milestones'])
    .flatMap(({ value }) => listed(value))
    .flatMap(({ data, id }) => {
      const features = inFeatures(data);
      const milestone = features.length > 0 ? (textField(data, ['id', 'name', 'title'], report) ?? id) : undefined;
      return features.map((feature) => ({ ...feature, milestone }));
    });
  const named = new Map(
    members.flatMap(({ data, milestone }) => (data.kind === 'text' ? [[data.text, milestone]] : [])),
  );
  const milestoneOf = ({ data, id }: RawFeature): string | undefined =>
    named.size > 0 ? named.get(textField(data, ['id'], () => undefined) ?? id ?? '') : undefined;
  return [
    ...inFeatures(root).map((feature) => ({ ...feature, milestone: milestoneOf(feature) })),
    ...members.filter(({ data }) => data.kind === 'map'),
  ];
}

function listed(list: Data): RawFeature[] {
  if (list.kind !== 'map') return itemsOf(list).map((data) => ({ data }));
  return list.entries.map(({ key, value }) => ({ data: value, id: key }));
}

function parseFeature(written: RawFeature, report: Report): Feature | undefined {
  const { data } = written;
  const id = (textField(data, written.id ? ['id'] : NAMES.id, report) ?? written.id)?.trim();
  if (data.kind !== 'map' || !id || id.length > MAX_NAME_LENGTH) {
    report(data.line, 'A feature needs a short "id", as in {"id": "cart", "description": "..."}.');
    return undefined;
  }
  const ids = (names: string[]): string[] => fieldsOf(data, names).flatMap((field) => namesOf(field, report));
  const prose = (names: string[]): string[] =>
    fieldsOf(data, names).flatMap(({ value }) => itemsOf(value).map(proseOf));
  reportMisspelt(data, report);
  return {
    id,
    milestone: textField(data, NAMES.milestone, report)?.trim() || written.milestone || DEFAULT_MILESTONE,
    description: fieldsOf(data, NAMES.description).map(({ value }) => proseOf(value))[0] ?? '',
    dependsOn: ids(NAMES.dependsOn),
    preconditions: prose(NAMES.preconditions),
    expectedBehavior: prose(NAMES.expectedBehavior),
    verificationSteps: prose(NAMES.verificationSteps),
    fulfills: ids(NAMES.fulfills),
    status: statusOf(id, data, report),
  };
}

function proseOf(data: Data): string {
  if (data.kind === 'list') return data.items.map(proseOf).join('\n');
  return (
    textOf(data) ??
    entriesOf(data)
      .map(({ key, value }) => `${key}: ${proseOf(value)}`)
      .join('; ')
  );
}

function statusOf(id: string, data: Data, report: Report): FeatureStatus {
  const flags = fieldsOf(data, ['cancelled', 'canceled', 'completed', 'done', 'passes']);
  const flag = flags.find(({ value }) => textOf(value) === 'true')?.key ?? '';
  // A `cancelled` flag overrides `status`, which is often left unchanged when a feature is cancelled.
  const word = /^cancel/i.test(flag) ? flag : (textField(data, NAMES.status, report) ?? flag);
  const status = STATUSES.find(([, words]) => words.test(plainName(word).replace(/[\p{So}\uFE0F](?=.)/gu, '')))?.[0];
  if (!status) {
    const line = fieldsOf(data, NAMES.status)[0]?.line;
    report(line, `"${id}" has the status ${quote(word)}. Use pending, in_progress, completed or cancelled.`);
  }
  return status ?? 'pending';
}

/**
 * Reports likely typos of the fields whose absence would silently change the plan. Other unknown fields are ignored,
 * since other tools may use them.
 */
function reportMisspelt(data: Data, report: Report): void {
  const missing = (['dependsOn', 'fulfills', 'milestone'] as const).filter(
    (name) => fieldsOf(data, NAMES[name]).length === 0,
  );
  for (const { key, line } of entriesOf(data)) {
    const isKnown = missing.some((name) => NAMES[name].some((other) => plainName(other) === plainName(key)));
    const suggestion = isKnown || /^(fulfilled|dependents)$/i.test(key) ? '' : didYouMean(key.slice(0, 30), missing);
    if (suggestion) report(line, `${quote(key)} is not a field of a feature.${suggestion}`);
  }
}
