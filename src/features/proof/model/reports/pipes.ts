import { parse, type SyntaxNode } from 'unbash';
import { childrenOf } from '../../../scope/model/shell/syntax';

/** Puts the command `filter` between each two stages of the script's pipelines. */
export function withFilterInPipes(script: string, filter: string): string {
  const readersIn = (node: SyntaxNode): number[] => [
    ...(node.type === 'Pipeline' ? node.commands.slice(1).map(({ pos }) => pos) : []),
    ...childrenOf(node).flatMap(readersIn),
  ];
  // Between backticks, a position need not count from the start of the script.
  const starts = readersIn(parse(script)).filter((start) => /\|\s*$/.test(script.slice(0, start)));
  return starts
    .sort((one, other) => other - one)
    .reduce((text, start) => `${text.slice(0, start)}${filter} | ${text.slice(start)}`, script);
}
