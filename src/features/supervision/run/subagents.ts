import type { Tool } from '../../../engine/agent/tool';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import type { ToolContext } from '../../../engine/tools/tool-context';
import advisor from './prompts/advisor.md';
import chair from './prompts/chair.md';
import delegate from './prompts/delegate.md';
import patrol from './prompts/patrol.md';
import replanning from './prompts/replan.md';
import { judge, type JudgeContext } from './tools/judge';
import { replan, type ReplanContext } from './tools/replan';
import { report, type ReportContext } from './tools/report';

/** A helper can look, and end its conversation with a plain reply or with `finish`. It can do nothing else. */
export interface SubagentSpec<Own = unknown> {
  prompt: string;
  /** How many calls of `LOOKING` it may make. */
  maxLooks: number;
  finish?: Tool<Own>;
}

export const LOOKING: Tool<ToolContext>[] = [read, search, recall];

export const DELEGATE: SubagentSpec<ReportContext> = { prompt: delegate, maxLooks: 30, finish: report };

export const ADVISOR: SubagentSpec = { prompt: advisor, maxLooks: 12 };

export const CHAIR: SubagentSpec = { prompt: chair, maxLooks: 0 };

export const REPLANNER: SubagentSpec<ReplanContext> = { prompt: replanning, maxLooks: 12, finish: replan };

export const PATROL: SubagentSpec<JudgeContext> = { prompt: patrol, maxLooks: 0, finish: judge };
