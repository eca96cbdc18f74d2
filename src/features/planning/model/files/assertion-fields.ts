import { cellsOf, labelOf, type Line, unwrapped, withoutRemark } from '../../../../lib/read-markdown';
import { plainName } from '../../../../lib/source-file';

export type FieldName = 'id' | 'title' | 'description' | 'surface' | 'kind' | 'tool' | 'evidence' | 'check';

interface Field {
  name: FieldName;
  value: string;
}

const NAMES: [FieldName, RegExp][] = [
  ['id', /^((assertion|val)?id|编号)$/],
  ['title', /^(title|name|标题|名称)$/],
  ['description', /^((behaviou?ral)?description|(expected)?behaviou?r|assertion|statement|claim|描述|行为|断言)$/],
  ['surface', /^(test(ing)?)?surface$/],
  ['kind', /^kind$/],
  ['tool', /^((test(ing)?|verification|validation)?tool(s|ing)?|工具)$/],
  ['evidence', /^((required|expected)?evidence(requirements?|required|needed)?|证据(要求)?)$/],
  ['check', /^((automated)?check(command|cmd)?|检查(命令)?)$/],
];

/** Matches the gap before a `Check:` label in the middle of a line. "Health check: ..." does not count as a label. */
const INLINE_CHECK =
  /(?:(?<=[.;,)*`。；])\s{1,4}|\s[|·—–-]\s|<br\s?\/?>|\s(?=\*\*)|(?<=\s(?!health)[a-z\d]{1,20})\s(?=Check: `))(?=[*_]{0,2}Check[*_]{0,2}[:：])/;

/**
 * Returns the assertion field, such as `Check:` or `Evidence:`, that this line starts. The label may be plain, bold,
 * bulleted, a heading, or the first cell of a two-cell row.
 */
export function fieldIn({ kind, text }: Line): Field | undefined {
  if (kind === 'row') {
    const [label = '', value, third] = cellsOf(text);
    const name = fieldNamed(label);
    return name && value !== undefined && third === undefined && !fieldNamed(value) ? { name, value } : undefined;
  }
  if (kind !== 'text' && kind !== 'item' && kind !== 'heading') return undefined;
  const label =
    labelOf(text.replace(/^(check) [-–—=] (?=`)/i, '$1: ')) ??
    (kind === 'heading' ? { name: text, value: '' } : undefined);
  if (!label) return undefined;
  const name = /^checks$/i.test(label.name) && label.value.startsWith('`') ? 'check' : fieldNamed(label.name);
  // A heading such as "### Assertion: Totals are in cents" starts a new assertion, so it is not a field.
  const isTitle = kind === 'heading' && label.value !== '' && name !== 'check';
  return name && !isTitle ? { name, value: label.value } : undefined;
}

export function fieldNamed(label: string): FieldName | undefined {
  const name = plainName(withoutRemark(unwrapped(label).slice(0, 80))).replace(/[:：]$/, '');
  return NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

/** Splits a line in two before an inline `Check:` label, unless the label is inside a code span. */
export function splitInlineCheck(line: Line): Line[] {
  const isProse = line.kind === 'text' || line.kind === 'item' || line.kind === 'heading';
  const match = isProse ? INLINE_CHECK.exec(line.text) : null;
  if (!match || fieldIn(line)?.name === 'check') return [line];
  const [before, check] = [line.text.slice(0, match.index), line.text.slice(match.index + match[0].length)];
  if (before.split('`').length % 2 === 0) return [line];
  return [
    { ...line, text: before, raw: line.raw.slice(0, line.raw.lastIndexOf(check) - match[0].length) },
    { ...line, kind: 'text', text: check, raw: check, depth: line.depth + 1 },
  ];
}
