import { join, relative, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { kindOf } from '../../app/questions';
import { statusOf } from '../../app/status';
import { missionFile } from '../../core/agent-folder';
import { describeProgress, describeSpending } from '../../core/figures';
import type { Mission } from '../../core/mission';
import { readModelSettings } from '../../core/models/settings';
import type { Options } from '../../core/options';
import { type Launch, type LaunchReply, LaunchRequest } from '../../core/owner-command';
import type { Session } from '../../engine/session';
import { messageOf, UserError } from '../../lib/user-error';
import type { Repository } from '../../platform/workspace/repository';
import { caveatsOf } from '../../reports/caveats';
import { nextMove } from '../../reports/status-pages';
import { startRunner } from '../client/cli-process';
import { openOrPreview } from '../client/files-only-mission';
import { MissionView } from '../client/mission-view';
import { handleCommand } from '../runner/handle-command';
import { launch } from '../runner/launch';
import { finishMissionFiles } from '../runner/open-session';
import { runMission } from '../runner/runner';
import { withMissionId } from './advice';
import { currentFolder, hostWith, repositoryHere, repositoryOrOffer } from './environment';
import { askingWithoutSandbox } from './no-sandbox';
import { EXIT, print, printJson, tell } from './output';
import { showProgress } from './progress';
import { canAsk } from './prompt';
import { askQuestions } from './questions';
import { type RunFlags, settingsIn } from './run-options';

export interface PlanFlags {
  goal?: string;
  contract?: string;
  features?: string;
  plan?: string;
}

export async function run(
  goal: string | undefined,
  flags: RunFlags & PlanFlags & { image?: string[]; after?: string },
): Promise<number> {
  if (goal !== undefined && flags.goal !== undefined)
    throw new UserError('Give the goal as text or with --goal, not both.');
  const repository = await repositoryOrOffer();
  const path = (name: string | undefined): string | undefined => name && resolve(name);
  const files = { contract: path(flags.contract), features: path(flags.features), plan: path(flags.plan) };
  return drive(
    repository,
    {
      type: 'start',
      goal: { text: goal, path: path(flags.goal) },
      images: flags.image,
      after: flags.after,
      ...files,
      worktree: flags.worktree,
      folder: currentFolder(),
      machine: flags.machine,
      ...settingsIn(flags, repository),
    },
    flags,
  );
}

export async function resume(id: string | undefined, flags: RunFlags): Promise<number> {
  const repository = await repositoryHere();
  const { mission } = await openOrPreview(repository, id);
  if (flags.worktree && !mission.place)
    throw new UserError('A mission stays in the folder that it began in. Leave out --worktree.');
  if (flags.machine !== undefined && flags.machine !== mission.remote.machine?.name)
    throw new UserError('A mission stays on the machine that it began on. Leave out --machine.');
  if (mission.proof) {
    await finishMissionFiles(repository, mission, hostWith(undefined));
    return printOutcome(repository, mission, flags);
  }
  return drive(
    repository,
    { type: 'resume', id: mission.id, ...settingsIn(flags, repository) },
    flags,
    mission.options,
  );
}

/** `earlier` has the options that a resumed mission keeps. */
async function drive(repository: Repository, what: Launch, flags: RunFlags, earlier?: Options): Promise<number> {
  const settings = readModelSettings(process.env, undefined, { ...earlier, ...what.options });
  if (flags.detach)
    return askingWithoutSandbox(repository, () => detach(repository, { launch: what, settings }, flags));
  const host = { ...hostWith(settings), onEvent: showProgress(flags) };
  const session = await askingWithoutSandbox(repository, () => launch(repository, what, settings, host));
  const waitsForAnswers = canAsk();
  const signal = handleSignals(session);
  if (waitsForAnswers) askQuestions(session, signal);
  await runMission(session, settings, { waitsForAnswers, signal });
  return printOutcome(repository, session.mission, flags);
}

async function detach(repository: Repository, request: LaunchRequest, { json }: RunFlags): Promise<number> {
  const { id, notices } = await startRunner({ script: __filename, folder: process.cwd() }, request);
  notices.forEach(tell);
  const advice = withMissionId(repository, id, 'See "longhaul status", or "longhaul log --follow".');
  if (json) printJson({ type: 'runner_detached', id, runnerPid: (await MissionView.open(repository, id)).runnerPid });
  else print(`Mission ${id} runs in the background. ${advice}`);
  return EXIT.success;
}

/** Runs as the detached runner: reads a launch request on standard input, replies with one line, and keeps running. */
export async function runDetached(): Promise<number> {
  const answer = (reply: LaunchReply): void => printJson(reply);
  const { launch: what, settings, servers } = LaunchRequest.parse(await json(process.stdin));
  const notices: string[] = [];
  let session: Session;
  try {
    session = await launch(await repositoryHere(), what, settings, {
      ...hostWith(settings, (each) => notices.push(each)),
      servers,
    });
  } catch (error) {
    answer({ refusal: messageOf(error) });
    return EXIT.badInput;
  }
  const running = runMission(session, settings, { waitsForAnswers: true, signal: handleSignals(session) });
  answer({ id: session.mission.id, notices });
  await running;
  return EXIT.success;
}

/** Ctrl-C pauses the mission. A shutdown or a closed terminal only ends the runner, and leaves it interrupted. */
function handleSignals(session: Session): AbortSignal {
  const ending = new AbortController();
  process.once('SIGINT', () => {
    tell('Pausing. Another Ctrl-C leaves at once.');
    handleCommand(session, { type: 'pause' }).catch(() => ending.abort());
  });
  for (const signal of ['SIGTERM', 'SIGHUP']) process.once(signal, () => ending.abort());
  return ending.signal;
}

function printOutcome(repository: Repository, mission: Mission, { json }: RunFlags): number {
  const { status, reason } = statusOf(mission);
  const code = exitCodeOf(mission);
  const withId = (advice = ''): string => withMissionId(repository, mission.id, advice);
  const interrupted = withId('Interrupted. `longhaul resume` carries on.');
  const headline = {
    done: 'Done: the gate passed.',
    planning: interrupted,
    running: interrupted,
    waiting: `Waiting: ${reason}`,
    paused: reason?.startsWith('Paused') ? reason : `Paused: ${reason}`,
    blocked: `Blocked: ${reason}`,
    stopped: reason,
  }[status];
  const page = mission.question ? (kindOf(mission.question).page ?? 'PROGRESS.md') : 'REPORT.md';
  const file = missionFile(mission.id, page);
  const lines = [
    `\n${headline}`,
    `${describeProgress(mission)}. Spent ${describeSpending(mission)}.`,
    ...caveatsOf(mission),
    mission.remote.machine
      ? `Read ${file} on the machine ${mission.remote.machine.name}`
      : `Read ${relative('.', join(repository.root, file))}`,
    withId(status === 'waiting' ? `${nextMove(mission)} Then \`longhaul resume\`.` : nextMove(mission)),
  ];
  (json || code !== EXIT.success ? tell : print)(lines.filter(Boolean).join('\n'));
  return code;
}

function exitCodeOf({ proof, halt, question }: Mission): number {
  if (proof) return EXIT.success;
  if (halt) return halt.status === 'paused' && halt.cause === 'configuration' ? EXIT.badInput : EXIT.notDone;
  return question ? EXIT.waiting : EXIT.notDone;
}
