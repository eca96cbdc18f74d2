import { featureById, type FinishedSlice, type Mission } from '../../../core/mission';
import { oneLine } from '../../../lib/text';

const WIDTH = 72;
/** A longer first line is prose, and not a subject. */
const MAX_SUBJECT = 100;

/**
 * Writes the message of a commit that holds these slices. The handoff that finished the first slice's feature gives the
 * subject and the body. Revisions and fixes follow as a list of their subjects, since they may correct that body.
 */
export function commitMessage(mission: Mission, slices: FinishedSlice[]): string {
  const attempts = slices.filter(({ feature }) => feature === slices[0]?.feature);
  const main = attempts.findLast(({ handoff }) => handoff.outcome === 'done') ?? attempts.at(-1);
  if (!main) return '';
  const { subject, body } = splitHandoff(main);
  const later = slices.filter((slice) => !attempts.includes(slice)).flatMap((each) => splitHandoff(each).subject ?? []);
  const list = [...new Set(later)].map((line) => `- ${line}`).join('\n');
  const title = subject ?? firstSentence(featureById(mission, main.feature).description);
  return [title || main.feature, wrap(body), wrap(list)].filter(Boolean).join('\n\n');
}

/** A handoff has no subject if it gives up, or if its first line is a paragraph or a single word such as "Done." */
function splitHandoff({ handoff: { summary, outcome } }: FinishedSlice): { subject?: string; body: string } {
  const [first = '', ...rest] = summary.trim().split(/\r?\n/);
  const subject = oneLine(first)
    .replace(/^#+ /, '')
    .replace(/^(\*\*|`)([^*`]+)\1$/, '$2')
    .replace(/^subject: /i, '');
  if (/^\w*[.!:]?$/.test(subject)) return { body: rest.join('\n').trim() };
  const isSubject = (outcome === 'done' || outcome === 'failing') && subject.length <= MAX_SUBJECT;
  return isSubject ? { subject, body: rest.join('\n').trim() } : { body: summary.trim() };
}

function firstSentence(text: string): string {
  const [sentence = ''] = oneLine(text).split(/(?<=[.。])\s/);
  return oneLine(sentence.replace(/[.。]$/, ''), WIDTH);
}

/** Breaks long lines at spaces, with a hanging indent in lists. Code and tables stay as they are. */
function wrap(text: string): string {
  let isFenced = false;
  const wrapLine = (line: string): string => {
    if (line.startsWith('```')) isFenced = !isFenced;
    if (isFenced || line.length <= WIDTH || /^( {4}|\t|\|)/.test(line)) return line;
    const marker = /^ *([-*] |\d+\. )?/.exec(line)?.[0] ?? '';
    const pieces = line.slice(marker.length).match(new RegExp(`\\S.{0,${WIDTH - marker.length - 1}}(?= |$)|\\S+`, 'g'));
    return marker + (pieces ?? []).join(`\n${' '.repeat(marker.length)}`);
  };
  return text.split('\n').map(wrapLine).join('\n');
}
