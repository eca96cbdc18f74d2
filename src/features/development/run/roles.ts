import type { Tool } from '../../../engine/agent/tool';
import type { Role } from '../../../core/conversation';
import { ask } from '../../planning/run/tools/ask';
import { browser } from '../../validation/run/tools/browser';
import { contract, type ContractContext } from '../../planning/run/tools/contract';
import { delegate, type DelegateContext } from '../../supervision/run/tools/delegate';
import type { FileToolContext, ProbeContext } from '../../../engine/tools/tool-context';
import { edit } from '../../scope/run/tools/edit';
import { features } from '../../planning/run/tools/features';
import { handoff, type HandoffContext } from './handoff-tool';
import { http } from '../../validation/run/tools/http';
import { note } from '../../notes/run/note-tool';
import { project, type ProjectContext } from '../../planning/run/tools/project';
import { propose } from '../../planning/run/tools/propose';
import { read } from '../../../engine/tools/read';
import { recall } from '../../notes/run/recall/recall-tool';
import { revert } from '../../scope/run/tools/revert';
import { search } from '../../../engine/tools/search';
import { shell, type ShellContext } from '../../scope/run/tools/shell';
import { stop } from '../../scope/run/tools/stop';
import { survey } from '../../planning/run/tools/survey';
import { verdict, type VerdictContext } from '../../validation/run/tools/verdict';
import { write } from '../../scope/run/tools/write';
import behaviour from '../../validation/run/behaviour.md';
import development from './development.md';
import inspection from '../../review/run/inspection.md';
import master from '../../planning/run/master.md';
import scrutiny from '../../validation/run/scrutiny.md';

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
