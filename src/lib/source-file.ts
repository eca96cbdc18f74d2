import { decodeText, MAX_FILE_BYTES } from './decode-text';
import { grouped } from './text';
import { messageOf } from './user-error';

/** A file to parse. `name` identifies it in the problems that are reported. */
export interface SourceFile {
  name: string;
  bytes: Uint8Array;
}

/** Records a problem in the file, after which the parser carries on. */
export type Report = (line: number | undefined, message: string) => void;

const MAX_LINES = 500_000;
const MAX_PROBLEMS = 100;

/** Limits ids and names, since comparing them for suggestions takes time quadratic in their length. */
export const MAX_NAME_LENGTH = 200;

/** Decodes a file, checks its size, and parses it with `read`. Never throws: every error is returned as a problem. */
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
    // The parsers are recursive, so very deep nesting overflows the stack with a RangeError.
    report(
      undefined,
      `The file cannot be read: ${error instanceof RangeError ? 'it is nested too deeply' : messageOf(error)}.`,
    );
    return { problems };
  }
}

/** Sorts one file's problems by line, and replaces those beyond `MAX_PROBLEMS` with a count. */
export function listProblems(problems: Problem[]): Problem[] {
  const sorted = problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const next = sorted[MAX_PROBLEMS];
  if (!next) return sorted;
  const message = `${sorted.length - MAX_PROBLEMS} more problems follow from here. Fix those above first.`;
  return [...sorted.slice(0, MAX_PROBLEMS), { ...next, message }];
}

/** Quotes a person's text for use in a message, on one line and at most 80 characters. */
export function quote(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 77)}...` : text}"`.replaceAll('\n', ' ');
}

/** Normalizes a key, so that `dependsOn`, `depends_on` and `Depends-On` are the same. */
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
  else report(undefined, `The file is over the limit of ${grouped(MAX_LINES)} lines. Shorten it.`);
  return undefined;
}

/** Something wrong in a file that a person wrote. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}
