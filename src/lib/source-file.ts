import type { Problem } from '../core/plan';
import { decodeText, MAX_FILE_BYTES } from './decode-text';
import { messageOf } from './user-error';

/** `name` is what problems call the file. */
export interface SourceFile {
  name: string;
  bytes: Uint8Array;
}

/** How a reader says what is wrong, and carries on. */
export type Report = (line: number | undefined, message: string) => void;

const MAX_LINES = 500_000;
const MAX_PROBLEMS = 100;

/** Ids and names are compared with each other for suggestions, which takes time by the square of their length. */
export const MAX_NAME_LENGTH = 200;

/** Gives a reader the text of a file that is within the limits. Never throws. */
export function readSource<T>(
  file: SourceFile,
  read: (text: string, report: Report) => T | undefined,
): { value?: T; problems: Problem[] } {
  const problems: Problem[] = [];
  const report: Report = (line, message) =>
    void problems.push({ file: file.name, ...(line === undefined ? {} : { line }), message });
  try {
    const text = textOf(file, report);
    return { value: text === undefined ? undefined : read(text, report), problems };
  } catch (error) {
    // The parsers recurse, so endless nesting overflows their stack.
    report(
      undefined,
      `The file cannot be read: ${error instanceof RangeError ? 'it is nested too deeply' : messageOf(error)}.`,
    );
    return { problems };
  }
}

/** One file's problems in the order of their lines, and no more than a person would read. */
export function listProblems(problems: Problem[]): Problem[] {
  const sorted = problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const next = sorted[MAX_PROBLEMS];
  if (!next) return sorted;
  const message = `${sorted.length - MAX_PROBLEMS} more problems follow from here. Mend those above first.`;
  return [...sorted.slice(0, MAX_PROBLEMS), { ...next, message }];
}

/** A person's words inside a message. */
export function quote(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 77)}...` : text}"`.replaceAll('\n', ' ');
}

/** `dependsOn`, `depends_on` and `Depends-On` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function textOf({ bytes }: SourceFile, report: Report): string | undefined {
  if (bytes.length > MAX_FILE_BYTES) {
    report(
      undefined,
      `The file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Shorten it, or split the mission.`,
    );
    return undefined;
  }
  const text = decodeText(bytes);
  const lines = text.split('\n', MAX_LINES + 1);
  const binary = lines.findIndex((line) => line.includes('\0'));
  if (binary >= 0)
    report(binary + 1, 'This line holds a NUL byte, so it is not text. Save the file as plain text in UTF-8.');
  else if (lines.length <= MAX_LINES) return text;
  else report(undefined, `The file is over the limit of ${MAX_LINES.toLocaleString('en')} lines. Shorten it.`);
  return undefined;
}
