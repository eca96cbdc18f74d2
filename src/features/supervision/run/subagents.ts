import type { Tool } from '../../../engine/agent/tool';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import type { ToolContext } from '../../../engine/tools/tool-context';
import advisor from './prompts/advisor.md';
import amending from './prompts/amend.md';
import chair from './prompts/chair.md';
import delegate from './prompts/delegate.md';
import patrol from './prompts/patrol.md';
import replanning from './prompts/replan.md';
import { amend, type AmendContext } from './tools/amend';
import { judge, type JudgeContext } from './tools/judge';
import { replan, type ReplanContext } from './tools/replan';
import { report, type ReportContext } from './tools/report';

/** Defines a subagent. It can only read, and then end its conversation with a plain reply or with `finish`. */
export interface SubagentSpec<Own = unknown> {
  prompt: string;
  /** How many calls of `READ_TOOLS` the subagent may make. */
  maxReads: number;
  finish?: Tool<Own>;
}

export const READ_TOOLS: Tool<ToolContext>[] = [read, search, recall];

export const DELEGATE: SubagentSpec<ReportContext> = { prompt: delegate, maxReads: 30, finish: report };

export const ADVISOR: SubagentSpec = { prompt: advisor, maxReads: 12 };

export const CHAIR: SubagentSpec = { prompt: chair, maxReads: 0 };

export const REPLANNER: SubagentSpec<ReplanContext> = { prompt: replanning, maxReads: 12, finish: replan };

export const AMENDER: SubagentSpec<AmendContext> = { prompt: amending, maxReads: 8, finish: amend };

export const PATROL: SubagentSpec<JudgeContext> = { prompt: patrol, maxReads: 0, finish: judge };
