import * as vscode from 'vscode';
import type { RaisedFinding } from '../../../core/evidence';
import { openFindings } from '../../../core/findings';
import type { MissionView } from '../../../hosts/client/mission-view';
import { pathIn, uriIn } from '../../../hosts/vscode/documents/paths';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { isAccepted } from '../../validation/model/for-owner';

const FINDING_SOURCE = 'Longhaul Acceptance';

const SEVERITIES: Record<RaisedFinding['weight'], vscode.DiagnosticSeverity> = {
  blocks: vscode.DiagnosticSeverity.Error,
  doubt: vscode.DiagnosticSeverity.Warning,
  backlog: vscode.DiagnosticSeverity.Information,
};

interface Problem {
  path: string;
  line?: number;
  text: string;
  code: string;
  severity: vscode.DiagnosticSeverity;
}

/** Shows Acceptance's open findings, and the guard failures in changed files, in the Problems view. */
export function listFindings(follower: MissionFollower): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('longhaul-findings');
  let shown = '';
  const listening = follower.onDidChange(({ view }) => {
    const problems = view ? problemsOf(view) : [];
    const state = JSON.stringify([view?.workRoot, problems]);
    if (state === shown) return;
    shown = state;
    collection.clear();
    if (!view) return;
    // The paths come from a model, so those outside the work tree are filtered out.
    const entries = problems.map((problem): [vscode.Uri, vscode.Diagnostic[]] => [
      uriIn(view.workRoot, problem.path),
      [diagnosticOf(problem)],
    ]);
    collection.set(entries.filter(([uri]) => pathIn(view.workRoot, uri) !== undefined));
  });
  return vscode.Disposable.from(collection, listening);
}

function problemsOf({ mission }: MissionView): Problem[] {
  // Skip the findings that came from the editor, since the Problems view already has those errors.
  const findings = openFindings(mission).flatMap(({ id, by, path, line, kind, text, weight }) =>
    path && by !== 'editor'
      ? [{ path, line, text: `${vscode.l10n.t(kind)}: ${text}`, code: id, severity: SEVERITIES[weight] }]
      : [],
  );
  const last = mission.validation.history.findLast(({ guards }) => guards);
  const guardFailures = [...(last?.experiments?.failures ?? []), ...(last?.guards?.objections ?? [])]
    .filter((failure) => mission.development.touched.has(failure.subject) && !isAccepted(mission, failure))
    .map(({ subject, line, text, kind }) => ({ path: subject, line, text, code: kind, severity: SEVERITIES.blocks }));
  return [...findings, ...guardFailures];
}

function diagnosticOf({ line = 1, text, code, severity }: Problem): vscode.Diagnostic {
  const index = Math.max(0, Math.floor(line) - 1);
  const diagnostic = new vscode.Diagnostic(new vscode.Range(index, 0, index, 1000), plain(text, 1000), severity);
  return Object.assign(diagnostic, { source: FINDING_SOURCE, code });
}
