import { everyStatement, type Statement } from './statements';

const SKIPS =
  /(^|\)|&&)(return )?((this|t|b|s|ctx|context|test|pytest|self)\.(skip|todo|fixme|xfail|importorskip|skipTest|Skip|Skipf|SkipNow)\(|\w+\.T\(\)\.Skip|(skip|pending)\(|(\w+\.)*assume[A-Z]\w*\()|^raise (\w+\.)*SkipTest|^pytestmark=.*(skip|xfail)|^__test__=False|^#!\[cfg\((?!test\))/;

/** Whether this statement skips the test, class or file that holds it. */
export const isSkip = ({ code }: Statement): boolean => SKIPS.test(code);

/** What a statement does to other tests, as the end of a sentence. */
export function harmOf(statement: Statement): string | undefined {
  const { code, blocks } = statement;
  if (isExit(statement)) return 'now ends the process, which can hide failures';
  if (/^(assert\.\w+|(global(This)?\.)expect|(\w+\.)*(self|TestCase)\.assert\w+)=(\(|function|lambda|async)/.test(code))
    return 'now replaces an assertion with its own';
  const runsTests = (): boolean =>
    everyStatement(blocks[0]?.body ?? []).some(({ tokens }) => tokens.some(({ text }) => text === 'm'));
  return code.startsWith('func TestMain(m*') && !runsTests() ? 'does not run the tests' : undefined;
}

/** Whether this statement ends the process, other than with a failure or with the result of the tests. */
function isExit({ code }: Statement): boolean {
  if (/^process\.exitCode=0/.test(code)) return true;
  const status =
    /(?:\b(?:process\.(?:exit|reallyExit)|os\.(?:Exit|_exit)|(?:sys|System|pytest)\.exit|process::exit)|^exit|^quit|^raise SystemExit)(?:\(([^)]*)|$)/.exec(
      code,
    );
  return status !== null && /^(0|""|None|"",.*0)?$/.test(status[1] ?? '');
}
