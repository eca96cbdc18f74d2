import { withoutColour } from '../../../lib/decode-text';
import { printable } from '../../../lib/write-markdown';
import type { NoteKind } from '../schema/events';
import { splitVersion, WORDING } from '../view/notes-page';

export type Part = NoteKind | 'criteria' | 'scope' | 'slices' | 'owner';

/** One bullet, paragraph or block of code in a page of notes. */
export interface Entry {
  /** Undefined under a heading that is not known. */
  part?: Part;
  heading: string;
  /** The text without its bullet, checkbox and Markdown escapes. */
  text: string;
  isTicked: boolean;
}

const PARTS: [Part, RegExp][] = [
  ['fact', /^((confirmed|known|key) ?)?facts?$|^(已?确认的?|已知|关键)?事[实實]$/],
  ['todo', /^(to ?dos?( list)?|tasks?|next steps?)$|^(待[办辦](事[项項]|清单|列表)?|下一步|任务)$/],
  ['decision', /^decisions?( (with|and)( their)? reasons)?$|^[决決][定策]((及|与|和)其?(理由|原因)|记录)?$/],
  [
    'failed_path',
    /^(failed (paths?|attempts?|approaches)|dead ends?)$|^(失[败敗]的?(路[径徑]|[尝嘗][试試]|方案)|走不通的路)$/,
  ],
  ['pitfall', /^pitfalls?$|^(陷阱|踩过的坑)$/],
  ['criteria', /^done criteria$|^(完成|验收)标准$/],
  ['scope', /^scope$|^范围$/],
  ['slices', /^finished slices$|^已完成的?切片$/],
  ['owner', /^from the owner$/],
];

const BULLET = /^\s*(?:[-*+](?:\s+|$|(?=\p{sc=Han}))|\d{1,3}(?:[.)]\s+|[、）]\s*))|^[•·●－]\s*/u;
const BOX = /^[[【]\s?([xX✓✔√]?)\s?[\]】](?!\()\s*/;
const FIXED_SENTENCES = new Set(Object.values(WORDING).map(keyOf));

/** Parses a page of notes, tolerating the ways in which people write Markdown. No text that they wrote is dropped. */
export function entriesIn(page: string): Entry[] {
  const entries: Entry[] = [];
  let place: Pick<Entry, 'part' | 'heading'> = { heading: '' };
  /** A person's own heading with nothing under it yet. If nothing follows, the heading itself is kept as an entry. */
  let bare: Entry | undefined;
  let open: { entry: Entry; isBullet: boolean } | undefined;
  let fence: string | undefined;
  const add = (text: string, isBullet: boolean, isTicked = false): void => {
    if (bare) entries.pop();
    bare = undefined;
    open = { entry: { ...place, text, isTicked }, isBullet };
    entries.push(open.entry);
  };
  for (const line of splitVersion(withoutColour(page).replaceAll('\u00a0', ' ')).text.split('\n')) {
    const ticks = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const [, level, heading] = /^ {0,3}(#{1,6})(?:\s+|(?=\p{sc=Han})|(?<=##))([^#\s].*)$/u.exec(line) ?? [];
    if (fence && open) {
      open.entry.text += `\n${line}`;
      if (ticks?.startsWith(fence)) fence = open = undefined;
    } else if (ticks) {
      fence = ticks;
      add(line.trim(), false);
    } else if (level && heading) {
      const part = partOf(heading);
      const isTitle = level === '#' && heading.startsWith('Notes: ');
      place = { part: part ?? (level.length > 2 ? place.part : undefined), heading: isTitle ? '' : plain(heading) };
      open = undefined;
      bare = part || isTitle ? undefined : { heading: '', text: place.heading, isTicked: false };
      if (bare) entries.push(bare);
    } else if (/^[\s*_=-]*$/.test(line) || FIXED_SENTENCES.has(keyOf(line.replace(BULLET, '')))) open = undefined;
    else if (BULLET.test(line) || BOX.test(line)) {
      const rest = line.replace(BULLET, '');
      add(plain(rest.replace(BOX, '')), true, Boolean(BOX.exec(rest)?.[1]));
    } else if (open && (!open.isBullet || /^\s/.test(line))) open.entry.text += `\n${plain(line)}`;
    else add(plain(line), false);
  }
  return entries.filter(({ text }) => keyOf(text) !== '');
}

/** Returns a key that is equal for two texts that differ only in whitespace and escapes. */
export function keyOf(text: string): string {
  return printable(text.normalize('NFC')).replace(/[\s\\\u200b\ufeff]/g, '');
}

function partOf(heading: string): Part | undefined {
  const names = heading
    .normalize('NFKC')
    .toLowerCase()
    .split(/[(/|]/)
    .map((name) => name.replace(/[^\p{L}]+/gu, ' ').trim());
  return PARTS.find(([, words]) => names.some((name) => words.test(name)))?.[0];
}

/** The reverse of `inline`, which leaves code as it is. */
function plain(line: string): string {
  return line
    .trim()
    .split(/((?<![`\\])`[^`]+`(?!`))/)
    .map((part, index) =>
      index % 2 === 1 ? part : part.replace(/\\([\\`*<[\]~_&])|^\\([#>+=-])|(?<=^\d+)\\([.)])/g, '$1$2$3'),
    )
    .join('');
}
