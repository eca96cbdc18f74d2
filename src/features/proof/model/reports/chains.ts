import { parse, type SyntaxNode } from 'unbash';
import { shellQuoted } from '../../../../lib/text';
import { programOf, setOf } from '../../../scope/model/shell/words';

/** Commands that prepare or guard what follows them, which must not run if they fail. */
const PRECONDITIONS = setOf('cd pushd popd source . export set unset eval test [ command which type mkdir cp mv ln');

const CHECKERS =
  'eslint|oxlint|tslint|jshint|stylelint|standard|semistandard|xo|prettier|oxfmt|biome|(vue-)?tsc|tsgo|tsd|ruff|flake8|pylint|' +
  'black|isort|mypy|pyright|golangci-lint|staticcheck|go vet|cargo (clippy|fmt)|shellcheck|rubocop';
const CHECK_SCRIPT = String.raw`((test|check)[:-])?(lint|eslint|prettier|format|fmt|types?|type-?check|tsc)([:-][\w:-]+)?`;
const STATIC_CHECK = new RegExp(
  String.raw`^((npx|pnpm( exec)?|yarn|(uv|poetry) run) )?(\S*python3? -m |\S*/)?(${CHECKERS})( [^|;&\n]*)?$` +
    String.raw`|^((npm|pnpm|yarn)( run)?|make)( -s| --silent)? ${CHECK_SCRIPT}( -s| --silent)?$`,
);

/** Whether a command is a linter, formatter or type checker, by its program or the name of its script. */
export function isStaticCheck(command: string): boolean {
  return STATIC_CHECK.test(command);
}

/** Whether a static check is a type checker. */
export function checksTypes(command: string): boolean {
  return /\b(tsc|tsgo|tsd|mypy|pyright|types?|typecheck)\b/.test(command);
}

/**
 * Rewrites `a && b` so that `b` runs even if `a` fails. The result exits as the first part that failed, and appends a
 * line with the exit code and the text of each such part to the file `log`. Returns undefined for any other script.
 *
 * A static check does not decide the exit code, so that the tests run after a failed `pretest` too. If it fails, it
 * leaves a file `log.check.*` with its text, its output and its exit code. `mayStandAlone` also rewrites a script that
 * is nothing but a static check.
 */
export function splitChain(script: string, log: string, mayStandAlone = false): string | undefined {
  const { commands, errors } = parse(script);
  // In any statement but the last, `&&` does not decide the exit code, and is more likely to be a condition.
  const last = commands.at(-1);
  if (errors?.length || !last || last.background || script.includes('<<')) return undefined;
  const chain = last.command;
  const isChain = chain.type === 'AndOr' && !chain.operators.includes('||');
  if (!isChain && !(mayStandAlone && isStaticCheck(script))) return undefined;
  const lines = (isChain ? chain.commands : [chain]).map((part) => {
    const text = script.slice(part.pos, part.end);
    if (isStaticCheck(text)) return recordedCheck(text, log);
    const note = `printf '%s %s\\n' $longhaul_code ${shellQuoted(text.replaceAll('\n', ' '))} >> ${shellQuoted(log)}`;
    const then = isPrecondition(part) ? 'exit $longhaul_code' : ': ${longhaul_first:=$longhaul_code}';
    return `{ ${text}\n} || { longhaul_code=$?; ${note}; ${then}; }`;
  });
  return script.slice(0, chain.pos) + [...lines, 'exit ${longhaul_first:-0}'].join('\n');
}

function recordedCheck(text: string, log: string): string {
  const record = `printf '%s\\n' ${shellQuoted(text)} "$longhaul_output" $longhaul_code`;
  return [
    `longhaul_code=0; longhaul_output=$({ ${text}\n} 2>&1) || longhaul_code=$?`,
    `printf '%s\\n' "$longhaul_output"`,
    `[ $longhaul_code = 0 ] || ${record} > "$(mktemp ${shellQuoted(`${log}.check.XXXXXX`)})" || exit`,
  ].join('\n');
}

function isPrecondition(part: SyntaxNode): boolean {
  if (part.type !== 'Command') return part.type === 'TestCommand';
  return !part.name || PRECONDITIONS.has(programOf([part.name.value]));
}

/** Whether the command negates, with `!`, something that may run tests. It then needs the runner's own exit code. */
export function expectsFailure(command: string): boolean {
  return /(^|[;&|(]\s*)!\s+(?!\s|([ef]?grep|rg|git|test|\[+|ls|diff|cmp)\s)/.test(command);
}
