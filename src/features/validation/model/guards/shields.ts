import { everyStatement, type Statement } from './statements';

/** What can stand between an assertion and the failure of its test. */
export type Shield = 'return' | 'try' | 'condition';

/** What a statement puts around one of its blocks. */
export function shieldOf({ code, blocks }: Statement, index: number, assertions: Set<Statement>): Shield[] {
  if (/^if\b|^while\(?[fF]alse|^false&&/.test(code)) return /^if __name__/.test(code) ? [] : ['condition'];
  if (/^with (contextlib\.)?suppress\(|catch_unwind\(/.test(code)) return ['try'];
  if (index > 0 || !/^try\b.*\}(catch|except)|\.catch\((\(\w*\)|\w+)=>\{\}\)$/.test(code)) return [];
  const passesOn = (one: Statement): boolean =>
    assertions.has(one) || /^(throw|raise)\b|\b(done|reject|fail)\(\w/.test(one.code);
  return blocks.slice(1).some((block) => everyStatement(block.body).some(passesOn)) ? [] : ['try'];
}

/** Whether the statements after this one may not be reached. */
export function leavesEarly({ code, blocks }: Statement): boolean {
  if (/^(return|continue|break)\b/.test(code)) return true;
  if (!/^if\b/.test(code)) return false;
  return /\)(return|continue|break)\b/.test(code) || blocks.some((block) => block.body.some(leavesEarly));
}
