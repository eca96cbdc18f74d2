import type { Assertion, Surface } from '../../../../core/plan';
import { cellsOf, labelOf, type Line, unwrapped } from '../../../../lib/read-markdown';
import type { Report } from '../../../../lib/source-file';
import { oneLine } from '../../../../lib/text';
import { fieldIn, type FieldName } from './assertion-fields';
import { parseId } from './assertion-id';
import { inlineCheck, type ParsedCheck, readCheck } from './check';
import { unescapeInline, unescapeLine } from './contract-escapes';
import type { Head } from './contract-outline';
import { shortTitle } from './title';

const SURFACES: [Surface, RegExp][] = [
  ['cli', /^(cli|terminal|shell|command line)$/],
  ['api', /^(api|http|rest)$/],
  ['ui', /^(ui|browser|web|gui)$/],
  ['data', /^(data|database|db)$/],
  ['flow', /^(flow|e2e|end-to-end)$/],
];

/** The field values collected from one assertion's lines or table cells. */
interface Parts {
  texts: Record<Exclude<FieldName, 'id' | 'check'>, string[]>;
  checks: { line: number; parsed: ParsedCheck }[];
}

/** Builds one assertion from the line that starts it and the lines of its body, or from the cells of its table row. */
export function readAssertion(head: Head, body: Line[], report: Report): Assertion {
  const parts: Parts = {
    texts: { title: [], description: [], surface: [], kind: [], tool: [], evidence: [] },
    checks: [],
  };
  if (head.form === 'row') addCells(parts, head);
  else addLines(parts, head, body);
  const { texts } = parts;
  const [title, ...otherTitles] = [unescapeInline(head.title), ...texts.title].filter(Boolean);
  const surface = SURFACES.find(([, words]) =>
    words.test(texts.surface.join().replace(/[`*.]/g, '').toLowerCase()),
  )?.[0];
  const otherSurfaces = surface ? [] : texts.surface.map((text) => `Surface: ${text}`);
  const kind = (['new', 'keep'] as const).find(
    (word) => word === texts.kind.join().replace(/[`*.]/g, '').toLowerCase(),
  );
  const otherKinds = kind ? [] : texts.kind.map((text) => `Kind: ${text}`);
  const description = [...otherTitles, texts.description.join('\n').trim(), ...otherSurfaces, ...otherKinds]
    .filter(Boolean)
    .join('\n');
  const [tool, evidence] = [texts.tool.join('; '), texts.evidence.join('; ')];
  const check = checkOf(head.id, parts.checks, report);
  return {
    id: head.id,
    title: title ?? (shortTitle(description) || head.id),
    description,
    ...(surface && { surface }),
    ...(kind && { kind }),
    ...(tool && { tool }),
    ...(evidence && { evidence }),
    ...(check && { check }),
  };
}

function addLines({ texts, checks }: Parts, head: Head, body: Line[]): void {
  const fields = body.map(fieldIn);
  for (let at = 0; at < body.length; at++) {
    const [line, field] = [body[at], fields[at]];
    if (!line || line.kind === 'comment' || (line.kind === 'rule' && !line.text.includes('|'))) continue;
    if (!field || (field.name === 'id' && !field.value.includes(head.id))) {
      texts.description.push(line.kind === 'code' || line.kind === 'fence' ? line.raw : unescapeLine(line.raw));
    } else if (field.name === 'description') texts.description.push(unescapeInline(field.value));
    else if (field.name !== 'id') {
      let end = at + 1;
      while (end < body.length && !fields[end]) end++;
      const below = body.slice(at + 1, end);
      if (field.name === 'check') {
        const parsed = readCheck(line, field.value, below);
        checks.push({ line: line.number, parsed });
        at += parsed.used;
      } else {
        const isOneWord = field.name === 'surface' || field.name === 'kind';
        const more = isOneWord && field.value ? [] : continuation(line, field.value, below);
        const text = more.reduce(
          (sum, { kind, text }) => sum + (sum && kind === 'item' ? '; ' : ' ') + (kind === 'fence' ? '' : text),
          field.value,
        );
        if (text.trim()) texts[field.name].push(unescapeInline(oneLine(text)));
        at += more.length;
      }
    }
  }
}

/** Returns the lines that continue a label's value: wrapped text, a list below the label, or the label's section. */
function continuation(label: Line, value: string, below: Line[]): Line[] {
  const start =
    value === ''
      ? Math.max(
          below.findIndex(({ kind }) => kind !== 'blank'),
          0,
        )
      : 0;
  const end = below.slice(start).findIndex((line) => {
    if (line.kind === 'item') return label.kind === 'item' && line.depth <= label.depth;
    if (line.kind === 'text')
      return (
        line.depth <= label.depth && (labelOf(line.text) !== undefined || (value !== '' && /^[A-Z]/.test(line.text)))
      );
    return line.kind !== 'code' && line.kind !== 'fence';
  });
  return below.slice(0, end < 0 ? undefined : start + end);
}

function addCells({ texts, checks }: Parts, head: Head): void {
  const cells = cellsOf(head.line.text).flatMap((cell, index) => {
    const { label: column = '', name } = head.table?.columns[index] ?? {};
    const isId =
      name === 'id' ||
      column === '#' ||
      ((index < 2 || cell.length < head.id.length + 5) && parseId(cell)?.id === head.id);
    return cell === '' || isId ? [] : [{ cell, column, name }];
  });
  const isProse = ({ cell, name }: (typeof cells)[number]): boolean =>
    !name || (name === 'check' && !cell.includes('`') && 'unclear' in inlineCheck(cell));
  // If there is no title or description column, the longest prose cell is the title.
  const main =
    cells.find(({ name }) => name === 'title') ??
    cells.find(({ name }) => name === 'description') ??
    cells.filter(isProse).toSorted((a, b) => b.cell.length - a.cell.length)[0] ??
    cells.find(({ cell, name }) => name === 'check' && !/^`[^`]+`$/.test(cell) && !head.title);
  for (const one of cells) {
    const { cell, column, name } = one;
    if (one === main) texts.title.push(unwrapped(cell));
    else if (name === 'check') checks.push({ line: head.line.number, parsed: inlineCheck(cell) });
    else if (name) texts[name].push(cell);
    else texts.description.push(column ? `${column}: ${cell}` : cell);
  }
}

function checkOf(id: string, [first, second]: Parts['checks'], report: Report): string | undefined {
  if (!first) return undefined;
  if (second) {
    report(
      second.line,
      `"${id}" already has a check, in line ${first.line}. Join the two with &&, or make two assertions.`,
    );
  } else if ('unclear' in first.parsed) {
    report(
      first.line,
      `The check of "${id}" ${first.parsed.unclear}. Write one command, alone in backticks or in a code block below ` +
        '"Check:". Its exit code decides. Words for the reviewer go after "Evidence:".',
    );
  } else return first.parsed.command;
  return undefined;
}
