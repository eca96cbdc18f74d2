import { parse, type SyntaxNode } from 'unbash';
import { childrenOf } from '../../../scope/model/shell/syntax';

const MAY_RUN_TESTS = /(^|[\s/(-])((py|unit|vi)?test|jest|mocha|npm|pnpm|yarn|make|tox)(?![\w./-])|test\w*\.sh\b/;
/** A filter would give each later stage another index. */
const READS_LATER_STATUS = /PIPESTATUS(?!\[0\])/;

/**
 * Puts the command `filter` in front of each stage of a pipeline that may read from a test runner. Other pipes stay as
 * they are, since a filter hides from the writer that its reader has gone.
 */
export function withFilterInPipes(script: string, filter: string): string {
  if (READS_LATER_STATUS.test(script)) return script;
  const readersIn = (node: SyntaxNode): number[] => [
    ...(node.type === 'Pipeline' ? node.commands : [])
      .map(({ pos }) => pos)
      .filter((start) => MAY_RUN_TESTS.test(script.slice(node.pos, start))),
    ...childrenOf(node).flatMap(readersIn),
  ];
  // Between backticks, a position need not count from the start of the script.
  const starts = readersIn(parse(script)).filter((start) => /\|\s*$/.test(script.slice(0, start)));
  return starts
    .sort((one, other) => other - one)
    .reduce((text, start) => `${text.slice(0, start)}${filter} | ${text.slice(start)}`, script);
}
