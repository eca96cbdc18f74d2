import type { FeatureStatus } from '../../../../core/plan';
import { type Data, fieldsOf, itemsOf, textField, textOf } from '../../../../lib/data';
import { plainName, quote, type Report } from '../../../../lib/source-file';

const STATUSES: [FeatureStatus, RegExp][] = [
  ['pending', /^(|false|pending|todo|open|blocked|notstarted)$/],
  ['in_progress', /^(inprogress|review|inreview)$/],
  ['completed', /^(true|done|completed?)$/],
  ['cancelled', /^(cancell?ed|deferred|skipped)$/],
];

/** Returns the objects in the first of these lists that is set, each with its id. Reports any other item. */
export function recordsIn(holder: Data | undefined, names: string[], report: Report): { id: string; data: Data }[] {
  return listIn(holder, names).flatMap((data) => {
    const id = textField(data, ['id'], report)?.trim();
    if (!id) report(data.line, `Each of the ${names[0]} must be an object with an "id".`);
    return id ? { id, data } : [];
  });
}

export function listIn(holder: Data | undefined, names: string[]): Data[] {
  return fieldsOf(holder, names).flatMap(({ value }) => itemsOf(value));
}

export function textsIn(holder: Data | undefined, names: string[]): string[] {
  return listIn(holder, names).flatMap((item) => textOf(item)?.trim() || []);
}

/** Reads a task's state from the first of these fields that is set. */
export function statusIn(task: Data, names: string[], report: Report): FeatureStatus {
  const word = textField(task, names, report) ?? '';
  const status = STATUSES.find(([, words]) => words.test(plainName(word)))?.[0];
  const [field] = fieldsOf(task, names);
  if (!status && field) {
    const choices = field.key === 'passes' ? 'true or false' : 'pending, in-progress, done, deferred or cancelled';
    report(field.line, `${quote(field.key)} is ${quote(word)}, so it is unclear whether this is done. Use ${choices}.`);
  }
  return status ?? 'pending';
}
