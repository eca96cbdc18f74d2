import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import type { Mission } from '../../../core/mission';
import { outsideAgent } from '../../../core/models/role-models';
import { COLOUR, type Look, type Row } from '../../../hosts/vscode/views/row';
import { grouped, plural } from '../../../lib/text';
import { contextReport } from '../model/due';
import { CHECK_QUESTIONS } from '../schema/events';
import type { ContextCheckResult } from '../schema/state';

const MAX_CHECKS = 10;

/** Cached, because creating a number format is far slower than using one. */
let compact: Intl.NumberFormat | undefined;

const LOOKS = {
  wrong: { icon: 'error', colour: COLOUR.bad },
  uncertain: { icon: 'question', colour: COLOUR.asks },
  right: { icon: 'pass', colour: COLOUR.good },
} satisfies Record<string, Look>;

/** Returns a row with the size of Development's context. Its children are the latest context checks, newest first. */
export function contextRows(mission: Mission): Row[] {
  const { results } = mission.context;
  if (mission.slices.length === 0 && results.length === 0) return [];
  const { tokens, window, compactsOver } = contextReport(mission);
  const latest = results.at(-1);
  const worst = latest ? worstGrade(latest) : 'right';
  const first = Math.max(0, results.length - MAX_CHECKS);
  const upkeep = pendingWorkLabel(mission);
  const size = vscode.l10n.t('{0} of {1}, limit {2}', short(tokens), short(window), short(compactsOver));
  return [
    {
      id: 'context',
      // A failed check is retried at once, so look at the last two to keep the failure visible.
      isFolded: results.slice(-2).every((result) => worstGrade(result) === 'right'),
      label: vscode.l10n.t('Context'),
      description: upkeep ? `${upkeep}, ${size}` : size,
      tooltip: vscode.l10n.t(
        "Development's context has {0}, and its window {1}. Between slices it is compacted once it is over {2}.",
        plural(tokens, 'token', vscode.l10n.t),
        grouped(window),
        grouped(compactsOver),
      ),
      look: worst === 'right' ? { icon: 'pie-chart' } : LOOKS[worst],
      click: { command: COMMAND.showContext, args: [] },
      context: 'context',
      children: results
        .slice(first)
        .map((result, index) => checkRow(result, first + index))
        .reverse(),
    },
  ];
}

function pendingWorkLabel(mission: Mission): string | undefined {
  const { compaction, request, check } = mission.context;
  if (mission.proof || outsideAgent(mission)) return undefined;
  return compaction
    ? vscode.l10n.t('compacting')
    : check
      ? vscode.l10n.t('questions due')
      : request && vscode.l10n.t('compaction due');
}

function checkRow(result: ContextCheckResult, index: number): Row {
  const { at, answers, tokensBefore, tokensAfter } = result;
  const worst = worstGrade(result);
  const count = CHECK_QUESTIONS.filter((name) => answers[name].grade === worst).length;
  return {
    id: `asking ${index}`,
    label: {
      wrong: vscode.l10n.t('{0} wrong', count),
      uncertain: vscode.l10n.t('{0} uncertain', count),
      right: vscode.l10n.t('{0} right', count),
    }[worst],
    description: vscode.l10n.t(
      '{0} → {1} tokens, {2}',
      short(tokensBefore),
      short(tokensAfter),
      new Date(at).toTimeString().slice(0, 5),
    ),
    tooltip: CHECK_QUESTIONS.map(
      (name) => `${vscode.l10n.t(name)}, ${vscode.l10n.t(answers[name].grade)}: ${answers[name].answer}`,
    ).join('\n\n'),
    look: LOOKS[worst],
    click: { command: COMMAND.showContext, args: [index] },
  };
}

function worstGrade({ answers }: ContextCheckResult): keyof typeof LOOKS {
  const grades = CHECK_QUESTIONS.map((name) => answers[name].grade);
  return grades.includes('wrong') ? 'wrong' : grades.includes('uncertain') ? 'uncertain' : 'right';
}

function short(tokens: number): string {
  return (compact ??= new Intl.NumberFormat('en-US', { notation: 'compact' })).format(tokens);
}
