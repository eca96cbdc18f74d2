import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '../..');

/** The source files of the extension, as opposed to the terminal and the runner. */
export const EDITOR_SOURCE = /^src\/(hosts|(features|addons)\/[^/]+)\/vscode[/.]/;
export const CLI_SOURCE = /^src\/(hosts|(features|addons)\/[^/]+)\/cli[/.]/;

/** The product's TypeScript files whose paths match, without tests. Paths are relative to the project. */
export function sources(pattern = /./) {
  return ['src', 'webview-ui']
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`.replaceAll('\\', '/')),
    )
    .filter((path) => /\.tsx?$/.test(path) && !path.includes('/test/') && pattern.test(path))
    .map((path) => ({ path, text: readFileSync(join(ROOT, path), 'utf8') }));
}
