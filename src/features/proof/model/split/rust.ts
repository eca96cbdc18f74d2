import { folderOf, joinPath } from './command-words';
import type { Segment } from './segments';

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"|'(?:[^'\\\n]|\\(?:u\{\w+\}|x\w\w|.))'/gu;
const TEST_ATTRIBUTE = /#\[\s*(?:cfg\(\s*(?:all\(\s*)?test\s*[,)]|(?:\w+::)*(?:test|rstest|test_case)\b)/y;
const MODULE_FILE = /\bmod\s+(\w+)\s*;$/;

interface Item {
  from: number;
  to: number;
  isNested: boolean;
}

/** Divides a Rust file into its source and the top-level items that are compiled only for tests. */
export function rustSegments(text: string): Segment[] {
  const segments: Segment[] = [];
  let at = 0;
  for (const { from, to } of testItems(text).filter(({ isNested }) => !isNested)) {
    segments.push({ text: text.slice(at, from), isTest: false }, { text: text.slice(from, to), isTest: true });
    at = to;
  }
  return [...segments, { text: text.slice(at), isTest: false }];
}

/** Returns the test-only items inside other items, which cannot be moved to another version of the file. */
export function nestedRustTests(text: string): string[] {
  return testItems(text)
    .filter(({ isNested }) => isNested)
    .map(({ from, to }) => text.slice(from, to));
}

/** Returns the files, and the folder, of each module that this file declares as `#[cfg(test)] mod name;`. */
export function rustTestModules(path: string, text: string): string[] {
  const folder = /(^|\/)(lib|main|mod)\.rs$/.test(path) ? folderOf(path) : path.slice(0, -'.rs'.length);
  return testItems(text).flatMap(({ from, to, isNested }) => {
    const name = isNested ? undefined : MODULE_FILE.exec(text.slice(from, to))?.[1];
    return name ? [joinPath(folder, `${name}.rs`), `${joinPath(folder, name)}/`] : [];
  });
}

/** Finds the outermost items that have a test attribute. Each begins where the item before it ends. */
function testItems(text: string): Item[] {
  const code = text.replace(COMMENT_OR_LITERAL, (found) => ' '.repeat(found.length));
  const items: Item[] = [];
  let [depth, start] = [0, 0];
  let open: { from: number; depth: number } | undefined;
  for (const { 0: mark, index } of code.matchAll(/#!\[[^\]]*\]|[#;{}()[\]]/g)) {
    const end = index + mark.length;
    TEST_ATTRIBUTE.lastIndex = index;
    if (mark === '#' && !open && TEST_ATTRIBUTE.test(code)) open = { from: itemStart(text, code, start), depth };
    if ('{(['.includes(mark)) depth++;
    else if ('})]'.includes(mark)) depth--;
    const isEnd = mark === ';' || (mark === '}' && !/^\s*;/.test(code.slice(end, end + 20)));
    if (open && (depth < open.depth || (isEnd && depth === open.depth))) {
      items.push({ from: open.from, to: end, isNested: open.depth > 0 });
      open = undefined;
    }
    if (isEnd || mark === '{' || mark.startsWith('#!')) start = end;
  }
  return items;
}

/** An item begins with its first attribute, or with the doc comment above that. */
function itemStart(text: string, code: string, after: number): number {
  const first = code.indexOf('#', after);
  const comment = text.slice(after, first).search(/^[ \t]*\/\/\//m);
  return comment < 0 ? first : after + comment;
}
