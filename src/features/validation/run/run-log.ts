import { readFileSync } from 'node:fs';
import { lackOfRoom } from '../../../core/disk';
import { type Evidence, type Experiment, runKey } from '../../../core/evidence';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { faultsIn } from '../../../lib/output/faults';
import { oneLine } from '../../../lib/text';
import { outputOf, saveEvidence } from '../../../platform/store/evidence-files';
import { evidenceFile, type MissionStore } from '../../../platform/store/layout';
import { hashOf } from '../../../platform/store/written-files';
import { attempt } from '../../../platform/workspace/files/attempt';
import { hasPassed } from '../../proof/model/compare-runs';
import { isMissing } from '../../proof/model/judge-command';
import { isFailed, namesOf } from '../../proof/model/match-tests';
import type { RunLog } from '../../proof/run/experiments';
import type { Run } from '../../proof/schema/proof';
import { allowedHosts } from '../../scope/model/hosts';
import { watchOthers, withoutOthers } from '../../scope/run/shell/quiet';
import { recordStart } from '../../scope/run/tracking/record-start';
import type { ProofPlace } from '../schema/rehearsal';
import { pauseForFault } from './pause-for-fault';

const MAX_FAULTS = 20;

type Subject = Pick<Evidence, 'command' | 'cwd' | 'snapshot' | 'experiment'>;

/** Records each run in the clean checkout as evidence, and offers it to later proofs. */
export function runLogOf(context: StepContext, chosen?: ProofPlace): Required<RunLog> {
  const { session } = context;
  const { mission, store } = session;
  const place = (): ProofPlace | undefined => chosen ?? mission.validation.place;
  // A run says nothing about the same command with other ignored files, or with other hosts in reach.
  const placed = (runs: string): string => {
    const where = place();
    const hosts = [...new Set(allowedHosts(mission))].sort();
    const key = hosts.length > 0 ? `${runs}-${hashOf(hosts.join())}` : runs;
    return where?.kind === 'checkout' ? `${key}-${where.digest}${where.hasAllIgnored ? '-all' : ''}` : key;
  };
  return {
    find(key) {
      const evidence = mission.validation.reusable.get(placed(key));
      return evidence && storedRun(store, evidence.id);
    },
    onSwitch(experiment) {
      session.record({ type: 'experiment_started', experiment });
      // The first output needs the mask, which takes long to make in a large repository. If this fails, it is made then.
      if (place()?.kind === 'checkout') context.secretLines().catch(() => undefined);
    },
    async onInstall(experiment, snapshot, command, { output, ...ending }) {
      const subject = { command, snapshot, experiment };
      await finish(context, { id: start(session, subject), ...subject, ...ending }, output);
    },
    async record(experiment, { kind, tree, command, cwd }, execute, signal) {
      const subject = { command, cwd, snapshot: tree, experiment };
      const id = start(session, subject);
      const { made, isDoubtful } =
        kind !== 'test' || place()?.kind === 'folder'
          ? { made: await execute() }
          : await undisturbed(session, experiment, execute, signal);
      const run = { ...made, result: { ...made.result, evidence: id } };
      const { output, ...result } = run.result;
      saveEvidence(
        store,
        id,
        'json',
        JSON.stringify({
          ...run,
          result,
          failedInstall: run.failedInstall && (await context.secretLines())(run.failedInstall),
        }),
      );
      // An install may fail for a passing reason, such as the network, so what ran after it is not reused. The
      // starting tree is the exception once the work has begun, since a new project has nothing to install there.
      // In the mission's folder, a failure may be mended in an ignored file, which leaves the tree the same.
      const isStart = experiment === 'baseline' && mission.validation.baseline !== undefined;
      const mayChange =
        (run.failedInstall !== undefined && !isStart) || (place()?.kind === 'folder' && !hasPassed(run.result));
      const reusable = mayChange || isDoubtful || run.isDisturbed ? undefined : placed(run.key);
      await finish(context, { id, ...subject, ...endingOf(run), key: reusable, partial: result.isSelection }, output);
      return run;
    },
  };
}

/**
 * Makes a run of tests. One may fail only because another command holds its port or its database, so a new failure beside
 * such a command is tried again alone. A Red run is expected to fail, and is only marked as doubtful.
 */
async function undisturbed(
  session: Session,
  experiment: Experiment,
  execute: () => Promise<Run>,
  signal: AbortSignal,
): Promise<{ made: Run; isDoubtful?: boolean }> {
  const { result: made, wasShared } = await watchOthers(session, execute);
  if (!wasShared || made.isDisturbed || hasPassed(made.result)) return { made };
  if (experiment === 'red') return { made, isDoubtful: true };
  // A check must pass even though it failed on the starting tree.
  const isCheck = session.mission.plan.contract.assertions.some(({ check }) => check === made.command);
  const isWorthRepeating = !made.result.rewritten && (isCheck || hasNewFailure(session, made));
  return { made: isWorthRepeating ? await withoutOthers(session, execute, signal) : made };
}

/** Whether a run fails in a way that the same command did not on the starting tree. */
export function hasNewFailure({ mission, store }: Session, run: Run): boolean {
  if (run.result.exitCode === 0) return false;
  const evidence = mission.validation.baseline?.runs.get(runKey(run));
  const before = evidence && storedRun(store, evidence.id)?.result;
  if (!before || before.exitCode === 0) return true;
  const failedBefore = new Set(before.tests.filter(isFailed).map(({ name }) => name));
  return run.result.tests.some((test) => isFailed(test) && !failedBefore.has(test.name));
}

/** Reads a run with its results by test. Returns undefined if they were not stored, or were lost in a power cut. */
export function storedRun(store: MissionStore, id: string): Run | undefined {
  const run = attempt(() => JSON.parse(readFileSync(evidenceFile(store, id, 'json'), 'utf8')) as Run);
  return run && { ...run, result: { ...run.result, output: outputOf(store, id) } };
}

function start(session: Session, { command, snapshot }: Subject): string {
  return recordStart(session, { by: 'runner', command, snapshot, confined: true, probe: true });
}

async function finish(
  context: StepContext,
  seen: Omit<Evidence, 'by' | 'kind' | 'tainted'>,
  output: string,
): Promise<void> {
  const { session } = context;
  // Pause if the disk is full. Otherwise the failure would become a fix, or a baseline failure that hides new ones.
  const lack = seen.exitCode !== 0 && lackOfRoom(await session.workspace.disks(), output);
  if (lack) throw pauseForFault(session, lack);
  saveEvidence(session.store, seen.id, 'txt', (await context.secretLines())(output));
  session.record({ type: 'evidence_recorded', evidence: { ...seen, by: 'runner', kind: 'command', tainted: false } });
}

function endingOf({ kind, result }: Run): Pick<Evidence, 'exitCode' | 'seconds' | 'timedOut' | 'missing' | 'faults'> {
  const { exitCode, seconds, problem, tests, output } = result;
  const ending = { exitCode, seconds, timedOut: problem?.kind === 'timed_out' };
  if (hasPassed(result)) return ending;
  const faults = kind === 'test' ? namesOf(tests.filter(isFailed)) : faultsIn(output);
  const missing = kind === 'test' ? problem?.kind === 'not_found' : isMissing(result);
  return { ...ending, missing, faults: faults.slice(0, MAX_FAULTS).map((fault) => oneLine(fault, 200)) };
}
