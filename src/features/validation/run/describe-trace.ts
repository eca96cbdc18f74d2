import { plural } from '../../../lib/text';
import type { BrowserTrace, DownloadedFile, TriedStep } from '../../../platform/workspace/web';

/** Words the result of the `browser` tool. */
export function describeTrace({ steps, before, after, url, problems }: BrowserTrace): string {
  const parts = [
    before && `The page at first:\n${before}`,
    steps.length > 0 && `Steps:\n${steps.map(describeStep).join('\n')}`,
    problems.length > 0 && `Errors in the page:\n${problems.join('\n')}`,
    `The page ${steps.length > 0 ? 'at the end, ' : ''}at ${url}:\n${after || '(blank)'}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

function describeStep({ text, result, error, change, downloads = [] }: TriedStep, index: number): string {
  const ending = `${result === undefined ? '' : ` returned ${result}`}${error ? ` FAILED: ${error}` : ''}`;
  return [
    `${index + 1}. ${text}${ending}`,
    change?.replaced && `Now: ${change.replaced}`,
    change?.added && `New: ${change.added}`,
    change?.removed && `Gone: ${change.removed}`,
    ...downloads.map(describeDownload),
  ]
    .filter(Boolean)
    .join('\n   ');
}

function describeDownload(file: DownloadedFile): string {
  const name = JSON.stringify(file.name);
  if ('error' in file) return `The download of ${name} failed: ${file.error}`;
  const content = file.text ? `:\n${file.text.trimEnd()}`.replaceAll('\n', '\n   > ') : '';
  return `Downloaded ${name}, ${plural(file.size, 'byte')}${content}`;
}
