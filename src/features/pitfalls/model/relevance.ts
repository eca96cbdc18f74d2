import { matcherOf } from '../../../core/scope';
import { wordsOf } from '../../../lib/words';
import { type Entry, type Pitfall, wordingOf } from '../schema/pitfall';

/** The work to find pitfalls for: what an agent is about to do, or the files and commands that it has just used. */
export interface RelevanceQuery {
  text?: string;
  paths?: string[];
  commands?: string[];
}

const MAX_RELEVANT = 3;
/** Words that appear in nearly every assignment and pitfall, and so say nothing about relevance. */
const COMMON = wordsOf(
  `add after always before call change check code command error exit fail file first fix function make need never new
  no not only pass run src test use value work write js ts py txt md 0 1 2 测试 文件 错误 失败 修改 使用 需要 运行 命令 不要 代码 添加`,
);
const GENERIC_PROGRAMS = /^(cd|ls|cat|echo|pwd|head|tail|grep|rg|sed|find|wc|test|true|sleep|printf)$/;
const RUN_SUBCOMMANDS = /^(run|exec|-m|--test)$/;

/** Indexes the pitfalls, and returns a function that picks the few most relevant to a query, best match first. */
export function relevanceOf(pitfalls: Pitfall[]): (query: RelevanceQuery) => Pitfall[] {
  const compiled = pitfalls.map((pitfall) => {
    const wording = wordingOf(pitfall);
    const mentioned = pathsIn(wording).map((path) => (path.includes('/') ? path : `**/${path}`));
    return {
      pitfall,
      isAbout: matcherOf([...pitfall.paths, ...mentioned]),
      commands: new Set(commandsIn(pitfall)),
      spaced: ` ${wording.replace(/[^\w./:@=-]+|[.:](?!\w|\/)/g, ' ')} `.replace(/ +/g, ' '),
      words: [...wordsOf(wording)].filter((word) => !COMMON.has(word)),
    };
  });
  return ({ text = '', paths = [], commands = [] }) => {
    const words = wordsOf(text);
    const places = [...new Set([...paths, ...pathsIn([text, ...commands].join(' '))])].slice(0, 100);
    const heads = [...commands, ...codeIn(text)].flatMap(headsOf);
    return compiled
      .map((each) => {
        const shared = each.words.filter((word) => words.has(word)).length;
        const isTopic = shared >= 2 && shared >= Math.min(5, each.words.length / 4, words.size / 4);
        // A bare word such as "make" counts as a command only in the pitfall's `command` or in a code span.
        const isRun = heads.some(
          (head) => each.commands.has(head) || (/[ ./]/.test(head) && each.spaced.includes(` ${head} `)),
        );
        const score = (isRun ? 5 : 0) + (places.some(each.isAbout) ? 5 : 0) + (isTopic ? Math.min(shared, 8) : 0);
        return { pitfall: each.pitfall, score };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || b.pitfall.count - a.pitfall.count)
      .slice(0, MAX_RELEVANT)
      .map(({ pitfall }) => pitfall);
  };
}

/** Extracts the words that look like paths, because they have a folder or a file extension. */
export function pathsIn(text: string): string[] {
  return (text.match(/[\w@./-]+/g) ?? [])
    .filter((word) => word.length < 200)
    .map((word) => word.replace(/^\.\/|\.+$/g, ''))
    .filter((word) => /^[^/].*\/|\w\w\.[a-z]\w{0,4}$|\w\.[a-z]{2,4}$/.test(word))
    .slice(0, 50);
}

/** Returns the commands that an entry mentions, each reduced to its program and subcommand. */
export function commandsIn(entry: Entry): string[] {
  return [entry.command, ...codeIn(wordingOf(entry))].flatMap(headsOf);
}

function codeIn(text: string): string[] {
  return [...text.matchAll(/`([^`]{1,300})`/g)].map(([, code = '']) => code);
}

/**
 * Reduces each command in a line to its program and subcommand: `CI=1 npm run build -- -w | tail` is `npm run build`.
 */
function headsOf(command: string): string[] {
  return command.split(/&&|[|;\n]/).flatMap((simple) => {
    const [program, second = '', third = ''] = simple.split(/\s+/).filter((word) => word && !/^\w+=/.test(word));
    if (!program || GENERIC_PROGRAMS.test(program)) return [];
    const rest = RUN_SUBCOMMANDS.test(second) ? [second, third] : /^(-|\d?>)/.test(second) ? [] : [second];
    return [[program, ...rest].join(' ').trim()];
  });
}
