import { join } from 'node:path';
import type * as vscode from 'vscode';
import { Routers } from '../../addons/router/vscode/routers';
import { Previews } from '../../features/delivery/vscode/previews';
import { ProjectPitfalls } from '../../features/pitfalls/vscode/project-pitfalls';
import { CheckRuns } from '../../features/planning/vscode/check-runs';
import { ImportedPlanLenses } from '../../features/planning/vscode/imported-lenses';
import { PlanLenses } from '../../features/planning/vscode/lenses';
import { PlanReadings } from '../../features/planning/vscode/readings';
import { DraftComments } from '../../features/review/vscode/draft-comments';
import { listFindings } from '../../features/review/vscode/finding-problems';
import { reportNewErrors } from '../../features/review/vscode/new-errors';
import { ReviewTabs } from '../../features/review/vscode/review-tabs';
import { type Remark, ReviewThreads } from '../../features/review/vscode/threads';
import { ForbiddenMarks } from '../../features/scope/vscode/marks';
import { FenceProblems } from '../../features/scope/vscode/problems';
import { reportSaves } from '../../features/scope/vscode/saves';
import { reportUnsaved } from '../../features/scope/vscode/unsaved-reports';
import { AssertionTests } from '../../features/validation/vscode/assertion-tests';
import { markUnpinnedChanges } from '../../features/validation/vscode/unpinned-marks';
import { Dashboard } from './dashboard/panel';
import { DetailDocuments } from './documents/detail-documents';
import { serveSnapshotFiles } from './documents/snapshot-files';
import { startExampleHere } from './example/start';
import type { Longhaul } from './longhaul';
import { MissionControl } from './mission/control';
import { MissionFollower } from './mission/follower';
import { Restarts } from './mission/restarts';
import { Results } from './mission/results';
import { ModelStore } from './models/model-store';
import { Drafts } from './ui/drafts';
import { showFailure } from './ui/messages';
import { keepUnsentText } from './ui/mission-drafts';
import { setContextKeys } from './views/context-keys';
import { MissionList } from './views/mission-list';
import { notifyOwner } from './views/notifications';
import type { Row } from './views/row';
import { Sidebar } from './views/sidebar';
import { StatusBar } from './views/status-bar';

/** What the window shows, for the tests that run inside the extension host. */
export interface Screen {
  shown(): Record<'progress' | 'events' | 'pitfalls', Row[]> & {
    message?: string;
    statusBar?: string;
    remarks: Remark[];
  };
}

/** Creates the services and views that follow a mission and show it. */
export function startServices(context: vscode.ExtensionContext): { longhaul: Longhaul; screen: Screen } {
  const follower = new MissionFollower(context.workspaceState);
  const models = new ModelStore(context, follower);
  const control = new MissionControl(context, follower, models);
  const restarts = new Restarts(follower, control, models);
  const results = new Results(follower);
  const pitfalls = new ProjectPitfalls(follower, control);
  const missions = new MissionList(follower, context.asAbsolutePath('dist/cli.js'));
  const readings = new PlanReadings(context.asAbsolutePath('dist/cli.js'));
  const checkRuns = new CheckRuns(control);
  const drafts = new Drafts(context.workspaceState);
  const dashboard = new Dashboard({ follower, drafts, memory: context.workspaceState }, context.extensionUri);
  const comments = new DraftComments(join((context.storageUri ?? context.globalStorageUri).fsPath, 'comments'));
  const threads = new ReviewThreads(follower, comments, drafts);
  const tabs = new ReviewTabs(follower, context.workspaceState);
  const previews = new Previews();
  const routers = new Routers(follower, async () => {
    const { InboxView } = await import('../../addons/router/vscode/inbox-view');
    context.subscriptions.push(new InboxView(longhaul));
  });
  const longhaul: Longhaul = {
    follower,
    control,
    models,
    missions,
    readings,
    checkRuns,
    drafts,
    dashboard,
    comments,
    threads,
    tabs,
    previews,
    results,
    pitfalls,
    routers,
    secrets: context.secrets,
  };
  const sidebar = new Sidebar(follower, comments, pitfalls);
  const statusBar = new StatusBar(follower);
  context.subscriptions.push(
    follower,
    models,
    restarts,
    results,
    pitfalls,
    sidebar,
    statusBar,
    drafts,
    dashboard,
    comments,
    threads,
    tabs,
    previews,
    missions,
    readings,
    checkRuns,
    new PlanLenses(follower, readings, checkRuns),
    new ImportedPlanLenses(context.asAbsolutePath('dist/cli.js')),
    new DetailDocuments(follower),
    new ForbiddenMarks(follower),
    new FenceProblems(follower),
    new AssertionTests(longhaul),
    listFindings(follower),
    markUnpinnedChanges(follower),
    reportNewErrors(longhaul),
    serveSnapshotFiles(follower),
    routers,
    setContextKeys(follower, control.examples),
    notifyOwner(follower, context.workspaceState),
    keepUnsentText(follower, drafts),
    reportSaves(longhaul),
    reportUnsaved(follower, control),
  );
  void follower.refresh();
  startExampleHere(longhaul).catch(showFailure);
  const shown: Screen['shown'] = () => ({ ...sidebar.shown(), statusBar: statusBar.text, remarks: threads.remarks });
  return { longhaul, screen: { shown } };
}
