import { matcherOf } from '../../../core/scope';
import { wordsOf } from '../../../lib/words';
import { type Entry, type Pitfall, wordingOf } from '../schema/pitfall';

/** What an agent is about to do, or has just reached. */
export interface Cue {
  text?: string;
  paths?: string[];
  commands?: string[];
}

const MAX_TOLD = 3;
/** Words that nearly every assignment and pitfall has. */
const COMMON = wordsOf(
  `add after always before call change check code command error exit fail file first fix function make need never new
  no not only pass run src test use value work write js ts py txt md 0 1 2 测试 文件 错误 失败 修改 使用 需要 运行 命令 不要 代码 添加`,
);
const LOOKING = /^(cd|ls|cat|echo|pwd|head|tail|grep|rg|sed|find|wc|test|true|sleep|printf)$/;
const LAUNCHING = /^(run|exec|-m|--test)$/;

/** Compiles the pitfalls into the chooser of the few that matter for a cue, the closest first. */
export function relevanceOf(pitfalls: Pitfall[]): (cue: Cue) => Pitfall[] {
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
        // A bare word, such as "make", is a command only where it is marked as one.
        const isRun = heads.some(
          (head) => each.commands.has(head) || (/[ ./]/.test(head) && each.spaced.includes(` ${head} `)),
        );
        const score = (isRun ? 5 : 0) + (places.some(each.isAbout) ? 5 : 0) + (isTopic ? Math.min(shared, 8) : 0);
        return { pitfall: each.pitfall, score };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || b.pitfall.count - a.pitfall.count)
      .slice(0, MAX_TOLD)
      .map(({ pitfall }) => pitfall);
  };
}

/** The words of a text that have a folder or an extension. */
export function pathsIn(text: string): string[] {
  return (text.match(/[\w@./-]+/g) ?? [])
    .filter((word) => word.length < 200)
    .map((word) => word.replace(/^\.\/|\.+$/g, ''))
    .filter((word) => /^[^/].*\/|\w\w\.[a-z]\w{0,4}$|\w\.[a-z]{2,4}$/.test(word))
    .slice(0, 50);
}

/** The commands that it is about, each cut down to what says which program does what. */
export function commandsIn(entry: Entry): string[] {
  return [entry.command, ...codeIn(wordingOf(entry))].flatMap(headsOf);
}

function codeIn(text: string): string[] {
  return [...text.matchAll(/`([^`]{1,300})`/g)].map(([, code = '']) => code);
}

/** `CI=1 npm run build -- -w | tail` is `npm run build`. */
function headsOf(command: string): string[] {
  return command.split(/&&|[|;\n]/).flatMap((simple) => {
    const [program, second = '', third = ''] = simple.split(/\s+/).filter((word) => word && !/^\w+=/.test(word));
    if (!program || LOOKING.test(program)) return [];
    const rest = LAUNCHING.test(second) ? [second, third] : /^(-|\d?>)/.test(second) ? [] : [second];
    return [[program, ...rest].join(' ').trim()];
  });
}
