import type { Tool } from '../agent/tool';
import type { Role } from '../domain/conversation';
import { ask } from '../tools/ask';
import { contract, type ContractDesk } from '../tools/contract';
import type { FileDesk, ShellDesk } from '../tools/desk';
import { edit } from '../tools/edit';
import { features } from '../tools/features';
import { handoff, type HandoffDesk } from '../tools/handoff';
import { note } from '../tools/note';
import { project, type ProjectDesk } from '../tools/project';
import { propose } from '../tools/propose';
import { read } from '../tools/read';
import { recall } from '../tools/recall';
import { revert } from '../tools/revert';
import { search } from '../tools/search';
import { shell } from '../tools/shell';
import { survey } from '../tools/survey';
import { verdict } from '../tools/verdict';
import { write } from '../tools/write';
import acceptance from './prompts/acceptance.md';
import development from './prompts/development.md';
import master from './prompts/master.md';

/** A role is data over the one loop. */
export interface RoleSpec<Desk> {
  role: Role;
  prompt: string;
  tools: Tool<Desk>[];
  /** What to say to a reply that calls no tool. */
  reminder: string;
}

export const MASTER: RoleSpec<ContractDesk & ProjectDesk> = {
  role: 'master',
  prompt: master,
  tools: [read, search, recall, note, survey, ask, contract, features, project, propose],
  reminder: 'The plan is made with survey, contract, features and propose. The owner is reached only with ask.',
};

export const DEVELOPMENT: RoleSpec<ShellDesk & FileDesk & HandoffDesk> = {
  role: 'development',
  prompt: development,
  tools: [read, search, write, edit, revert, shell, note, recall, handoff],
  reminder: 'Go on with a tool, or call handoff if the assignment is finished.',
};

export const ACCEPTANCE: RoleSpec<ShellDesk> = {
  role: 'acceptance',
  prompt: acceptance,
  tools: [read, search, shell, recall, verdict],
  reminder: 'Go on with a tool, or call verdict if the review is finished.',
};
