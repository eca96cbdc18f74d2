import type { Evidence } from '../../../../core/evidence';
import { showEvidence } from '../../../../engine/tools/show-evidence';
import { excerpt, oneLine } from '../../../../lib/text';
import type { JobReport } from '../../schema/jobs/state';

const ENDINGS = {
  interrupted: 'was interrupted and runs no more. It may have had all, part or none of its effect',
  exited: 'is over: what it had left running has ended by itself',
  stopped: 'is over: what it had left running was stopped',
  deadline: 'is over: what it had left running was ended at its deadline',
};

export function nameOfJob({ id, command }: { id: string; command: string }): string {
  return `Job ${id} (${oneLine(command, 80)})`;
}

/** Formats a command's result for the model, with the fence's notices and any processes that are still running. */
export function showResult(evidence: Evidence, output: string, limit: number): string {
  const { id, notices = [], disturbed, leftRunning } = evidence;
  return [
    showEvidence(evidence, output, limit),
    ...notices,
    ...(disturbed ? ['You changed files while it ran, so this may be out of date.'] : []),
    ...(leftRunning
      ? [
          `What it left running goes on as job ${id} until you stop it or finish. Nothing waits for it, and recall ${id} shows its later output.`,
        ]
      : []),
  ].join('\n');
}

export function showStart(id: string, output: string, limit: number): string {
  return (
    `The command is still running, in the background as job ${id}. Its result will come as a message. Go on with ` +
    `other work, or reply with no tool call to wait for it. stop ends it.\nIts output so far:\n${shown(id, output, limit)}`
  );
}

/** Formats a job's report for the model. `evidence` is given if the job ended with a result. */
export function showReport(report: JobReport, evidence: Evidence | undefined, output: string, limit: number): string {
  const { id, ending, notices } = report;
  if (ending === 'result')
    return `${nameOfJob(report)} has ended.\n${evidence ? showResult(evidence, output, limit) : ''}`;
  const printed = ending === 'stopped' ? [] : [`Its output:\n${shown(id, output, limit)}`];
  return [`${nameOfJob(report)} ${ENDINGS[ending]}.`, ...printed, ...notices].join('\n');
}

function shown(id: string, output: string, limit: number): string {
  const gap = (count: number): string => `[${count} characters left out. recall ${id} has them.]`;
  return excerpt(output.trimEnd(), Math.floor(limit / 2), gap) || '(none)';
}
