import type { Assertion, Contract } from '../../../../core/plan';
import { cellsOf, codeBlock, codeSpan, type Line, linesOf } from '../../../../lib/read-markdown';
import type { Report } from '../../../../lib/source-file';
import { oneLine } from '../../../../lib/text';
import { readAssertion } from './assertion';
import { fieldIn, fieldNamed, splitInlineCheck } from './assertion-fields';
import { familyOf, parseId, RANK } from './assertion-id';
import { inlineCheck } from './check';
import { escapeDescription, escapeInline } from './contract-escapes';
import { type Head, headsIn } from './contract-outline';
import { withIdsAsTitles } from './contract-records';

/** Parses a Markdown contract. The returned `lines` has the line number of each assertion. */
export function readContract(text: string, report: Report): { contract: Contract; lines: number[] } {
  const lines = withIdsAsTitles(linesOf(text, report).flatMap(splitInlineCheck));
  const heads = headsIn(lines);
  const bodies = heads.map((head, index) =>
    bodyOf(head, lines.slice(head.at + 1, heads[index + 1]?.at), heads[index + 1]),
  );
  const assertions = heads.map((head, index) => readAssertion(head, bodies[index] ?? [], report));
  if (heads.length === 0) {
    report(
      undefined,
      'The contract has no assertion. Start each with a heading such as "### VAL-CART-001: Totals are in cents".',
    );
  } else {
    const read = new Set([...heads.map(({ line }) => line), ...bodies.flat()]);
    const known = new Set(assertions.map(({ check }) => check));
    for (const line of misplacedChecks(lines, read, known)) {
      report(
        line.number,
        'This check belongs to no assertion, so it would never run. Move it below the one that it decides.',
      );
    }
  }
  return { contract: { text, assertions }, lines: heads.map(({ line }) => line.number) };
}

export function writeContract(assertions: Assertion[], preamble: string[] = []): string {
  return `${['# Validation contract', ...preamble, ...assertions.map(writeAssertion)].join('\n\n')}\n`;
}

export function writeAssertion(assertion: Assertion): string {
  const { description, surface, kind, tool, evidence, check } = assertion;
  const id = oneLine(assertion.id);
  const inline = (text = ''): string => escapeInline(oneLine(text));
  const named = parseId(`${id}: title`);
  const isPlainId = named?.id === id && named.rank > RANK.weak;
  return [
    `### ${isPlainId ? `${id}:` : `[${id}]`} ${inline(assertion.title)}`.trimEnd(),
    isPlainId ? '' : `ID: ${id}\n`,
    escapeDescription(description),
    surface && `Surface: ${surface}`,
    kind && `Kind: ${kind}`,
    inline(tool) && `Tool: ${inline(tool)}`,
    inline(evidence) && `Evidence: ${inline(evidence)}`,
    check?.trim() && writeCheck(check),
  ]
    .filter(Boolean)
    .join('\n');
}

function writeCheck(command: string): string {
  const fitsOneLine = command === command.trim() && !/[\p{Cc}\u00A0\u202F\u2028\u2029]/u.test(command);
  return fitsOneLine ? `Check: ${codeSpan(command)}` : `Check:\n${codeBlock('sh', command)}`;
}

/** Returns the lines that belong to this assertion, out of those between it and the next one. */
function bodyOf(head: Head, below: Line[], next: Head | undefined): Line[] {
  if (head.form === 'row') return [];
  const end = below.findIndex((line, index) => {
    if (isStruckAssertion(line, head)) return true;
    if (line.kind === 'heading') {
      if (fieldIn(line)) return head.form === 'heading' && line.depth < head.line.depth;
      return head.form !== 'heading' || line.depth <= head.line.depth || line === next?.parent?.line;
    }
    if (line.kind === 'row' && below[index + 1]?.kind === 'rule') {
      // A table that lists assertion ids is a summary and ends the body, even with no heading above it.
      const listed = parseId(cellsOf(below[index + 2]?.text ?? '')[0] ?? '');
      return listed !== undefined && listed.rank > RANK.weak && familyOf(listed.id) === familyOf(head.id);
    }
    if (head.form !== 'item' || line.depth > head.line.depth || fieldIn(line)) return false;
    return line.kind === 'item' || (line.kind === 'text' && below[index - 1]?.kind === 'blank');
  });
  return end < 0 ? below : below.slice(0, end);
}

/** True for a struck-through assertion. It ends the previous body, so that its check is not given to that assertion. */
function isStruckAssertion({ kind, text }: Line, head: Head): boolean {
  if (kind === 'code' || !/^(\*\*)?~~/.test(text)) return false;
  const struck = parseId(text.replaceAll('~~', ''));
  return struck !== undefined && struck.hasSeparator && familyOf(struck.id) === familyOf(head.id);
}

/** Finds checks that would never run: those outside every assertion, and those that appear only in a summary table. */
function misplacedChecks(lines: Line[], read: Set<Line>, known: Set<string | undefined>): Line[] {
  let checkColumn = -1;
  return lines.filter((line, index) => {
    if (line.kind === 'row' && lines[index + 1]?.kind === 'rule') {
      checkColumn = cellsOf(line.text).findIndex((name) => fieldNamed(name) === 'check');
      return false;
    }
    if (read.has(line)) return false;
    if (fieldIn(line)?.name === 'check') return true;
    const cell = line.kind === 'row' ? (cellsOf(line.text)[checkColumn] ?? '') : '';
    const parsed = inlineCheck(cell);
    return cell.startsWith('`') && !('command' in parsed && known.has(parsed.command));
  });
}
