import type { Language } from './paths';
import { codeOf, keyOf, outermost, partsAt, type Statement } from './statements';
import type { Token } from './tokens';

const ASSERTS =
  /^(await |return |void |(async )?with |if\(.*\))?\(?((\w+(\.|::))*(_?assert|debug_assert|prop_assert|expect(?!ed)|verify)\w*[.(!<]|(require|should)\.\w+\(|[a-z]?t\d?\.(is|not|ok|notOk|true|false|truthy|falsy|plan|same|match|like|snapshot|\w*[eE]qual\w*|\w*[tT]hrows\w*|rejects)\(|((pytest\.)?(raises|warns)|(deep|strict|deepStrict)?[eE]qual|ok)\()|\.should[.(]/;
const FAILS =
  /^((t|b|f|tb|self|pytest|Assert|Assertions)\.)?(Error|Fatal|Fail|fail)(f|Now)?\(|^panic!\(|^raise AssertionError|^(process|sys)\.exit\([1-9]|^process\.exitCode=[1-9]/;

/** Whether a statement can fail a test. `helpers` are the file's functions that hold assertions. */
export function isAssertion(statement: Statement, language: Language, helpers: Set<string>): boolean {
  const { code, tokens, blocks } = statement;
  if (/^[\w.]+=(?!=)/.test(code) && !FAILS.test(code)) return false;
  if (tokens[0]?.text === 'assert' && language !== 'go') return true;
  if (ASSERTS.test(code) || FAILS.test(code) || (language === 'js' && /^[^=]*\)\.expect\(/.test(code))) return true;
  if (tokens[0]?.text === 'if') {
    const fails = (one: Statement): boolean => FAILS.test(one.code) || /^(throw|raise)\b/.test(one.code);
    return /\)(throw\b|process\.exit\([1-9])/.test(code) || (blocks[0]?.body.some(fails) ?? false);
  }
  const called = /^(?:await |return |self\.|this\.)?([\w$]+)!?\(/.exec(code)?.[1];
  return called !== undefined && (helpers.has(called) || /^_?check/.test(called));
}

/** What an assertion demands: not its message, and not the assertions inside it, which stand for themselves. */
export function demandOf(statement: Statement, isInner: (inner: Statement) => boolean): string {
  const { tokens, blocks, code } = statement;
  if (FAILS.test(code)) return 'fail';
  // The number has to rise with each added assertion.
  if (/^(\w+\.plan|expect\.assertions)\(/.test(code)) return 'plan';
  if (tokens[0]?.text === 'if') {
    const end = tokens.findIndex((token, at) => token.text === 'throw' || at === blocks[0]?.at);
    return keyOf(end < 0 ? tokens : tokens.slice(0, end));
  }
  const inside = blocks.flatMap((block) => block.body).filter((inner) => !isInner(inner));
  const own = keyOf(withoutMessage(/^Assert(ions)?\./.test(code) ? tokens.slice(2) : tokens)).replace(
    /^(return|await)\t(?!.*\b(rejects|resolves)\b)/,
    '',
  );
  return [own, ...inside.map((inner) => demandOf(inner, isInner))].join('\n');
}

function withoutMessage(tokens: Token[]): Token[] {
  const outside = outermost(tokens);
  const comma = outside.find((at) => tokens[at]?.text === ',');
  if (tokens[0]?.text === 'assert' && comma) return tokens.slice(0, comma);
  const start = outside.at(-1) ?? 0;
  if (tokens[start]?.text !== '(') return tokens;
  const name = codeOf(tokens.slice(0, start));
  const operands = /(equals?|_eq!|_ne!)$/i.test(name) ? 2 : /(^assert!?|\bok|true|false|NoError)$/i.test(name) ? 1 : 0;
  const parts = partsAt(tokens, start);
  const skip = parts[0]?.length === 1 && parts[0][0]?.text === 't' ? 1 : 0;
  const message = operands > 0 ? parts[operands + skip]?.[0] : undefined;
  // JUnit 4 puts the message first, and then the last string is a value.
  const isJUnit4 = name === 'assertEquals' && parts[0]?.[0]?.kind === 'string';
  return message?.kind === 'string' && !isJUnit4 ? tokens.slice(0, tokens.indexOf(message) - 1) : tokens;
}
