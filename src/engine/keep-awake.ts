import { type ChildProcess, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { unattendedStatusOf } from '../app/status';
import type { Mission } from '../core/mission';
import { commandEnvironment } from '../platform/workspace/commands/environment';
import { findProgram, thisMachine } from '../platform/workspace/commands/shells';
import type { Session } from './session';

/** 2147483649 is ES_CONTINUOUS with ES_SYSTEM_REQUIRED. */
const POWERSHELL = [
  `$api = Add-Type -Name Power -PassThru -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  '[void]$api::SetThreadExecutionState([uint32]2147483649)',
  '[void][Console]::In.ReadToEnd()',
].join('; ');

/** Prevents the machine from sleeping while the mission is planning or running. Returns a function that stops this. */
export function keepAwake(session: Session): () => Promise<void> {
  let held: { process?: ChildProcess } | undefined;
  const hold = (isWanted: boolean): void => {
    if (isWanted) held ??= { process: inhibit(session) };
    else {
      held?.process?.stdin?.destroy();
      held = undefined;
    }
  };
  // Deferred, so that the step that this event makes due does not wait for a process to spawn.
  let pending: NodeJS.Immediate | undefined;
  const follow = (): void => {
    clearImmediate(pending);
    pending = setImmediate(() => hold(session.mission.options.keepAwake && isWorking(session.mission)));
  };
  const unsubscribe = session.subscribe(follow);
  follow();
  return () => {
    unsubscribe();
    clearImmediate(pending);
    return Promise.resolve(hold(false));
  };
}

/**
 * The command that prevents sleep on a platform. Each runs until its standard input closes, so it ends with the runner
 * even after a crash.
 */
export function inhibitorFor(platform: NodeJS.Platform): string[] | undefined {
  switch (platform) {
    case 'linux':
      return ['systemd-inhibit', '--what=idle:sleep', '--who=Longhaul', '--why=A mission is at work', 'cat'];
    case 'darwin':
      return ['caffeinate', '-i', 'cat'];
    case 'win32':
      return ['powershell.exe', '-NoProfile', '-EncodedCommand', Buffer.from(POWERSHELL, 'utf16le').toString('base64')];
    default:
      return undefined;
  }
}

function isWorking(mission: Mission): boolean {
  const { status } = unattendedStatusOf(mission);
  return status === 'planning' || status === 'running';
}

/** Starts the inhibitor. Failures are ignored: without it, the machine sleeps as usual. */
function inhibit({ host }: Session): ChildProcess | undefined {
  const [name, ...args] = inhibitorFor(process.platform) ?? [];
  const program = name && findProgram(name, thisMachine());
  if (!program) return undefined;
  const child = spawn(program, args, {
    cwd: tmpdir(),
    env: commandEnvironment(process.env, host.secrets),
    stdio: ['pipe', 'ignore', 'ignore'],
    // Detached from the terminal, so that it cannot prompt the owner for a password.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  child.on('error', () => undefined).unref();
  return child;
}
