import { parseScript, type Script, type Statement } from './syntax';
import { programOf, setOf, UNKNOWN } from './words';

const SUCCEEDING = setOf('true : echo printf');
/** At the end of a pipeline, these programs exit with 0 even if an earlier command failed. */
const FILTERS = setOf('tail head cat tee wc uniq tr cut');

/** True if the end of a command line hides failures: `true` or `echo`, a background job, or a pipe into a filter. */
export function cannotFail(command: string): boolean {
  const { script, isUnderstood } = parseScript(command);
  // The parser flattens branches and loops, so their last statement need not be the last to run.
  const mayEndEarly = /\b(exit [1-9$]|set -[a-z]*e)|[;\n]\s*(fi|done|esac)\b/.test(command);
  const alwaysSucceeds = (statements: Script): boolean => {
    const [last, operator] = [statements.at(-1), statements.at(-2)?.then];
    if (!last) return false;
    if (operator === '|') return FILTERS.has(programOf(wordsOf(last))) && !command.includes('pipefail');
    if (operator === '&&' || (operator !== undefined && operator !== '||' && mayEndEarly)) return false;
    if (last.then === '&') return true;
    if (last.subshell) return alwaysSucceeds(last.subshell);
    const words = wordsOf(last);
    return SUCCEEDING.has(programOf(words)) || words.join(' ') === 'exit 0';
  };
  return isUnderstood && alwaysSucceeds(script);
}

function wordsOf({ words }: Statement): string[] {
  return words.map((word) => word.map((part) => (typeof part === 'string' ? part : UNKNOWN)).join(''));
}
