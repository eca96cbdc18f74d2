import { withoutImageLinks } from '../../../../lib/image-links';
import { labelOf, type Line, unwrapped } from '../../../../lib/read-markdown';
import { plainName } from '../../../../lib/source-file';
import { oneLine } from '../../../../lib/text';
import { isSectionName, sideOf } from './scope-labels';

const MAX_TITLE_LENGTH = 80;
const GOAL_LABEL =
  /^((the|my|mission|project)?(goal|objective|mission|task)s?(\.md)?|title|(任务|项目)?目标|任务|标题)$/;

/** Derives a short title for a goal: its first heading that is more than a section name, or its first sentence. */
export function titleOf(lines: Line[]): string {
  const prose = lines.filter(({ kind }) => kind === 'heading' || kind === 'text' || kind === 'item');
  const labelled = prose.findIndex((line) => GOAL_LABEL.test(nameOf(line)));
  const opening = prose[0]?.kind === 'heading' && wordsOf(prose[0]) !== '' ? 0 : Math.max(labelled, 0);
  const line = prose.slice(opening).find((one) => wordsOf(one) !== '');
  if (!line) return shortTitle(lines.find(({ kind }) => kind === 'code' || kind === 'row')?.text ?? '');
  if (line.kind === 'heading') return shortened(oneLine(wordsOf(line).slice(0, 1000)));
  // The sentence may continue on the next line.
  const next = lines[line.number];
  const isWrapped = next?.kind === 'text' && /^[a-z]/.test(next.text) && !labelOf(next.text);
  return shortTitle(`${wordsOf(line)} ${isWrapped ? next.text : ''}`);
}

/** The first sentence of a text, cut to fit a line. */
export function shortTitle(text: string): string {
  const line = oneLine(text.slice(0, 1000));
  const end = line.search(/(?<!\be\.g|\bi\.e|\bvs|\betc)\.( |$)|[。；！？]|(?<=[!?]) /);
  return shortened(end > 0 ? line.slice(0, end) : line);
}

function shortened(line: string): string {
  const characters = [...line];
  if (characters.length <= MAX_TITLE_LENGTH) return line;
  return `${characters
    .slice(0, MAX_TITLE_LENGTH - 1)
    .join('')
    .replace(/[,;:]? \S{0,20}$/, '')}…`;
}

function nameOf({ text }: Line): string {
  return plainName(labelOf(text)?.name ?? unwrapped(text).slice(0, 60));
}

/** Returns a line's text without any section label. */
function wordsOf(line: Line): string {
  const name = nameOf(line);
  if (sideOf(name)) return '';
  const words = GOAL_LABEL.test(name) || isSectionName(name) ? (labelOf(line.text)?.value ?? '') : unwrapped(line.text);
  const rest = withoutImageLinks(words);
  return rest === words ? words : rest.trim().replace(/[:：]$/, '');
}
