import type { Role } from '../../../core/conversation';
import type { Tool } from '../../../engine/agent/tool';
import { read } from '../../../engine/tools/read';
import { search } from '../../../engine/tools/search';
import type { FileToolContext, ProbeContext } from '../../../engine/tools/tool-context';
import { note } from '../../notes/run/note-tool';
import { recall } from '../../notes/run/recall/recall-tool';
import master from '../../planning/run/master.md';
import { ask } from '../../planning/run/tools/ask';
import { contract, type ContractContext } from '../../planning/run/tools/contract';
import { features } from '../../planning/run/tools/features';
import { project, type ProjectContext } from '../../planning/run/tools/project';
import { propose } from '../../planning/run/tools/propose';
import { survey } from '../../planning/run/tools/survey';
import inspection from '../../review/run/inspection.md';
import { edit } from '../../scope/run/tools/edit';
import { revert } from '../../scope/run/tools/revert';
import { shell, type ShellContext } from '../../scope/run/tools/shell';
import { stop } from '../../scope/run/tools/stop';
import { write } from '../../scope/run/tools/write';
import { delegate, type DelegateContext } from '../../supervision/run/tools/delegate';
import behaviour from '../../validation/run/behaviour.md';
import scrutiny from '../../validation/run/scrutiny.md';
import { browser } from '../../validation/run/tools/browser';
import { http } from '../../validation/run/tools/http';
import { verdict, type VerdictContext } from '../../validation/run/tools/verdict';
import development from './development.md';
import { handoff, type HandoffContext } from './handoff-tool';

/** A role is data over the one loop. */
export interface RoleSpec<ToolContext> {
  role: Role;
  prompt: string;
  tools: Tool<ToolContext>[];
  /** What to say to a reply that calls no tool. With none, such a reply ends the turn. */
  reminder?: string;
  /** For a role that the patrol does not watch. */
  maxSteps?: number;
}

export const MASTER: RoleSpec<ContractContext & ProjectContext & DelegateContext> = {
  role: 'master',
  prompt: master,
  tools: [read, search, recall, note, delegate, survey, ask, contract, features, project, propose],
  reminder: 'The plan is made with survey, contract, features and propose. The owner is reached only with ask.',
};

export const DEVELOPMENT: RoleSpec<ShellContext & FileToolContext & HandoffContext & DelegateContext> = {
  role: 'development',
  prompt: development,
  tools: [read, search, write, edit, revert, shell, stop, note, recall, delegate, handoff],
  reminder: 'Go on with a tool, or call handoff if the assignment is finished.',
};

const REVIEWER = {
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
  tools: [read, search, shell, stop, http, browser, recall, verdict],
};

export const INSPECTION: RoleSpec<VerdictContext> = {
  ...REVIEWER,
  prompt: inspection,
  maxSteps: 30,
  tools: [read, search, recall, verdict],
};
