import type { CommandSettings } from '../../../../core/plan';
import { type Data, fieldsOf, itemsOf, secondsIn, textField, textOf } from '../../../../lib/data';
import { quote, type Report } from '../../../../lib/source-file';
import { pathsIn } from './scope-paths';

export const CWD = ['cwd', 'workingDir', 'workingDirectory', 'workdir', 'dir', 'directory', 'root'];

/** Node's timers overflow at 2^31 milliseconds. */
const MAX_SECONDS = 2_000_000;

/** Reads the optional `cwd`, `paths`, `timeout` and `report` of a command in services.yaml. */
export function settingsOf(name: string, data: Data, report: Report): CommandSettings {
  const cwd = cwdOf(name, data, report);
  const paths = pathsOf(name, data, report);
  const timeout = timeoutOf(name, data, report);
  const junit = junitPathOf(name, data, report);
  return {
    ...(cwd && { cwd }),
    ...(paths.length > 0 && { paths }),
    ...(timeout && { timeout }),
    ...(junit && { report: junit }),
  };
}

function junitPathOf(name: string, data: Data, report: Report): string {
  const path = textField(data, ['report'], report)?.trim().replaceAll('\\', '/').replace(/^\.\//, '') ?? '';
  if (!path.split('/').includes('..') && !/^([/~]|[a-z]:)/i.test(path)) return path;
  report(
    fieldsOf(data, ['report'])[0]?.line,
    `The report of ${quote(name)} must be inside the command's folder and relative to it, such as "build/junit.xml".`,
  );
  return '';
}

function cwdOf(name: string, data: Data, report: Report): string {
  const text = textField(data, CWD, report)?.trim() ?? '';
  const parts = text.split(/[\\/]+/).filter((part) => part !== '' && part !== '.');
  if (!parts.includes('..') && !/^([\\/~]|[a-z]:)/i.test(text)) return parts.join('/');
  report(
    fieldsOf(data, CWD)[0]?.line,
    `The folder of ${quote(name)} must be inside the repository and relative to it, such as "web".`,
  );
  return '';
}

function pathsOf(name: string, data: Data, report: Report): string[] {
  return fieldsOf(data, ['paths']).flatMap(({ value }) =>
    itemsOf(value).flatMap((item) => {
      const paths = item.kind === 'text' ? pathsIn(textOf(item) ?? '', value.kind === 'list') : undefined;
      if (!paths)
        report(item.line, `The paths of ${quote(name)} must be a list of folders or globs, such as [web/, "*.sql"].`);
      return paths ?? [];
    }),
  );
}

function timeoutOf(name: string, data: Data, report: Report): number | undefined {
  const text = textField(data, ['timeout'], report)?.trim();
  if (!text) return undefined;
  const seconds = secondsIn(text);
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  report(fieldsOf(data, ['timeout'])[0]?.line, `The timeout of ${quote(name)} must be in seconds, or like 20m.`);
  return undefined;
}
