import type { Tool } from '../../../engine/agent/tool';
import type { Desk } from '../../../engine/tools/tool-context';
import { judge, type JudgeDesk } from './tools/judge';
import { read } from '../../../engine/tools/read';
import { recall } from '../../notes/run/recall/recall-tool';
import { replan, type ReplanDesk } from './tools/replan';
import { report, type ReportDesk } from './tools/report';
import { search } from '../../../engine/tools/search';
import advisor from './prompts/advisor.md';
import chair from './prompts/chair.md';
import delegate from './prompts/delegate.md';
import patrol from './prompts/patrol.md';
import replanning from './prompts/replan.md';

/** A helper can look, and end its conversation with a plain reply or with `finish`. It can do nothing else. */
export interface HelperSpec<Own = unknown> {
  prompt: string;
  /** How many calls of `LOOKING` it may make. */
  maxLooks: number;
  finish?: Tool<Own>;
}

export const LOOKING: Tool<Desk>[] = [read, search, recall];

export const DELEGATE: HelperSpec<ReportDesk> = { prompt: delegate, maxLooks: 30, finish: report };

export const ADVISOR: HelperSpec = { prompt: advisor, maxLooks: 12 };

export const CHAIR: HelperSpec = { prompt: chair, maxLooks: 0 };

export const REPLANNER: HelperSpec<ReplanDesk> = { prompt: replanning, maxLooks: 12, finish: replan };

export const PATROL: HelperSpec<JudgeDesk> = { prompt: patrol, maxLooks: 0, finish: judge };
