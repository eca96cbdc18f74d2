import { isLockFile } from '../../core/scope';
import { oneLine } from '../../lib/text';
import type { ToolResult } from '../agent/tool';
import { layoutOf, mayNeedLayout } from './file-layout';
import { MAX_LINE, page, partOfLine } from './page';
import type { ToolContext } from './tool-context';

const PAGE_LINES = 2000;
/** A lock file is seldom read for more than its format, so the first look at one is short. */
const LOCK_FILE_LINES = 60;
/** A model that reads past the end of a file is shown this many of its last lines, which saves a request. */
const END_LINES = 20;
const WHOLE = { offset: 1, limit: Number.MAX_SAFE_INTEGER };
/** The most characters of one long line that a read from a column gives. */
const MAX_PART = 8000;

const OWN_TEXT =
  "Offsets count the lines shown here. For the file's own text and lines, as search and edit use them, give a column.";

/** As the model gave them. All count from 1, and 0 means that none was given. */
interface Wanted {
  offset?: number;
  limit?: number;
  column?: number;
}

/** Returns a page of a text file or a folder, and notes what the role has seen. An image comes whole. */
export async function readPage(context: ToolContext, path: string, wanted: Wanted): Promise<ToolResult> {
  const { workspace, resultLimit } = context;
  const isGlance = isLockFile(path) && !wanted.offset && !wanted.limit;
  const range = { offset: wanted.offset || 1, limit: wanted.limit || (isGlance ? LOCK_FILE_LINES : PAGE_LINES) };
  const { offset, limit } = range;
  const { lines, totalLines, version, image } = await workspace.read(path, {
    ...range,
    withVersion: context.noteRead !== undefined,
    withImage: true,
  });
  if (image) return { text: '', images: [image] };
  const noted = async (shown: string): Promise<string> => {
    if (version) await context.noteRead?.({ path, version }, totalLines === 0 || shown === lines.join('\n'));
    return shown;
  };

  const { column } = wanted;
  const [first] = lines;
  if (column && first !== undefined && (column > 1 || first.length > MAX_LINE)) {
    if (column > first.length) return noted(`(Line ${offset} has only ${first.length} characters.)`);
    const part = partOfLine(first, offset, column, Math.min(MAX_PART, resultLimit));
    return noted(`${part}\n[Line ${offset} of ${totalLines}, from column ${column}.]`);
  }
  if (!column && mayNeedLayout(path, totalLines)) {
    const layout = layoutOf(path, lines.length === totalLines ? lines : (await workspace.read(path, WHOLE)).lines);
    if (layout) {
      const heading = `[${oneLine(layout.about, resultLimit / 4)} ${OWN_TEXT}]\n`;
      const rows = layout.rows.slice(offset - 1, offset - 1 + limit);
      return noted(heading + page(rows, offset, layout.rows.length, resultLimit - heading.length));
    }
  }
  const shown = await noted(page(lines, offset, totalLines, resultLimit));
  if (isGlance && totalLines > limit) return `${shown}\n[A lock file. To find a package, search this path.]`;
  if (lines.length > 0 || totalLines === 0) return shown;
  const from = Math.max(1, totalLines - END_LINES + 1);
  const end = await workspace.read(path, { offset: from, limit: END_LINES });
  return `${shown} It ends so:\n${page(end.lines, from, end.totalLines, resultLimit - shown.length)}`;
}
