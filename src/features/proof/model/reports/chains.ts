import { parse, type SyntaxNode } from 'unbash';
import { programOf, setOf } from '../../../scope/model/shell/words';

/** Commands that prepare or guard what follows them, which must not run if they fail. */
const PRECONDITIONS = setOf('cd pushd popd source . export set unset eval test [ command which type mkdir cp mv ln');

/**
 * Rewrites `a && b` so that `b` runs even if `a` fails. The result exits as the first part that failed, and appends a
 * line with the exit code and the text of each such part to the file `log`. Returns undefined for any other script.
 */
export function splitChain(script: string, log: string): string | undefined {
  const { commands, errors } = parse(script);
  // In any statement but the last, `&&` does not decide the exit code, and is more likely to be a condition.
  const last = commands.at(-1);
  if (errors?.length || !last || last.background || script.includes('<<')) return undefined;
  const chain = last.command;
  if (chain.type !== 'AndOr' || chain.operators.includes('||')) return undefined;
  const lines = chain.commands.map((part) => {
    const text = script.slice(part.pos, part.end);
    const note = `printf '%s %s\\n' $longhaul_code ${quoted(text.replaceAll('\n', ' '))} >> ${quoted(log)}`;
    const then = isPrecondition(part) ? 'exit $longhaul_code' : ': ${longhaul_first:=$longhaul_code}';
    return `{ ${text}\n} || { longhaul_code=$?; ${note}; ${then}; }`;
  });
  return script.slice(0, chain.pos) + [...lines, 'exit ${longhaul_first:-0}'].join('\n');
}

function isPrecondition(part: SyntaxNode): boolean {
  if (part.type !== 'Command') return part.type === 'TestCommand';
  return !part.name || PRECONDITIONS.has(programOf([part.name.value]));
}

/** Whether the command negates, with `!`, something that may run tests. It then needs the runner's own exit code. */
export function expectsFailure(command: string): boolean {
  return /(^|[;&|(]\s*)!\s+(?!\s|([ef]?grep|rg|git|test|\[+|ls|diff|cmp)\s)/.test(command);
}

export function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
