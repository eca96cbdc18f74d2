import type { Snapshot } from '../../../core/snapshot';
import type { RoleSpec } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { toolContextFor } from '../../../engine/tools/open-tool-context';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { shell, type ShellContext } from '../../scope/run/tools/shell';
import { stop } from '../../scope/run/tools/stop';
import behaviour from './behaviour.md';
import scrutiny from './scrutiny.md';
import { browser } from './tools/browser';
import { http } from './tools/http';
import type { ProbeContext } from './tools/probe-context';
import { trialVerdict, verdict, type VerdictContext } from './tools/verdict';

/** What all of Acceptance's reviews have in common. */
export const REVIEWER = {
  role: 'acceptance',
  reminder: 'Go on with a tool, or call verdict if the review is finished.',
} as const;

export const SCRUTINY: RoleSpec<ShellContext & VerdictContext> = {
  ...REVIEWER,
  prompt: scrutiny,
  tools: [read, search, shell, stop, recall, verdict],
};

export const BEHAVIOUR: RoleSpec<ShellContext & ProbeContext & VerdictContext> = {
  ...REVIEWER,
  prompt: behaviour,
  tools: [read, search, shell, stop, http, browser, recall, trialVerdict],
};

/** Returns the tool context of a reviewer, whose `read` and `search` see a snapshot and not the files as they are now. */
export function reviewerContext(context: StepContext, snapshot: Snapshot): ToolContext {
  const { workspace } = context.session;
  const base = toolContextFor(context, 'acceptance');
  return {
    ...base,
    workspace: {
      resolve: (path) => workspace.resolve(path),
      temporaryImage: (path, since) => workspace.temporaryImage(path, since),
      read: (path, range) =>
        path.startsWith('.agent/') ? base.workspace.read(path, range) : workspace.read(path, { ...range, snapshot }),
      search: (query) => workspace.search({ ...query, snapshot }),
    },
  };
}
