import * as vscode from 'vscode';
import { fileAt } from '../../../hosts/client/diffs';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { pathIn, uriIn } from '../../../hosts/vscode/documents/paths';

/** Debounces diagnostics: a language server often reports twice, and the first report may be of a half-read file. */
const DEBOUNCE_MS = 700;

interface EditorError {
  line: number;
  message: string;
}

/** Reports to the runner the errors that the editor shows in the mission's files and did not show before. */
export function reportNewErrors({ follower, control }: Longhaul): vscode.Disposable {
  /** Each file's error messages from before the mission changed it, by URI. */
  const old = new Map<string, string[]>();
  const stale = new Map<string, vscode.Uri>();
  let timer: NodeJS.Timeout | undefined;

  const report = async (): Promise<void> => {
    // Catch up with the journal first, in case the mission changed the file a moment ago.
    await follower.refresh();
    const { view } = follower;
    const uris = [...stale.values()];
    stale.clear();
    for (const uri of uris) {
      const path = view && !view.mission.proof ? pathIn(view.workRoot, uri) : undefined;
      if (!view || path === undefined || !view.mission.development.touched.has(path)) {
        old.set(
          uri.toString(),
          errorsIn(uri).map(({ message }) => message),
        );
      } else if (view.runnerPid !== null && !isDirty(uri)) {
        const errors = await newErrors(view, path, uri, old.get(uri.toString()));
        await control.sendIfRunning(view, { type: 'report_errors', path, errors });
      }
    }
  };
  const mark = (uris: readonly vscode.Uri[]): void => {
    for (const uri of uris) if (uri.scheme === 'file') stale.set(uri.toString(), uri);
    if (stale.size === 0) return;
    timer ??= setTimeout(() => {
      timer = undefined;
      report().catch(console.error);
    }, DEBOUNCE_MS);
  };
  mark(vscode.languages.getDiagnostics().map(([uri]) => uri));
  return vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => mark(uris)),
    follower.onDidChange(({ view, events }) => {
      if (view && events.some(({ type }) => type === 'runner_started'))
        mark([...view.mission.development.touched].map((path) => uriIn(view.workRoot, path)));
    }),
    { dispose: () => clearTimeout(timer) },
  );
}

/** Returns the errors that are not among `old`. With no `old`, an error is new if its line is not in the baseline. */
async function newErrors(
  view: MissionView,
  path: string,
  uri: vscode.Uri,
  old: string[] | undefined,
): Promise<EditorError[]> {
  const errors = errorsIn(uri);
  if (old) {
    const left = [...old];
    return errors.filter(
      ({ message }) => !left.includes(message) || left.splice(left.indexOf(message), 1).length === 0,
    );
  }
  const { baseline } = view.mission.validation;
  if (errors.length === 0 || !baseline) return [];
  const linesOf = (bytes: Uint8Array = new Uint8Array()): string[] =>
    Buffer.from(bytes)
      .toString()
      .split('\n')
      .map((line) => line.trim());
  const before = new Set(linesOf(await fileAt(view, baseline.snapshot, path)));
  const now = linesOf(await vscode.workspace.fs.readFile(uri).then(undefined, () => undefined));
  return errors.filter(({ line }) => !before.has(now[line - 1] ?? ''));
}

function errorsIn(uri: vscode.Uri): EditorError[] {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(({ severity, source }) => severity === vscode.DiagnosticSeverity.Error && !source?.startsWith('Longhaul'))
    .map(({ range, message }) => ({ line: range.start.line + 1, message }));
}

/** Errors in a file with unsaved changes are the owner's, and are not reported. */
function isDirty(uri: vscode.Uri): boolean {
  return vscode.workspace.textDocuments.some(
    (document) => document.isDirty && document.uri.toString() === uri.toString(),
  );
}
