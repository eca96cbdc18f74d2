import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll } from '../../examples/shopfront-mission/repository';
import type { Event } from '../../src/core/events';
import { UserError } from '../../src/lib/user-error';
import type { StatusReport } from '../../src/reports/status-report';
import type { RecoveryAction } from './rungs';

const CLI = join(__dirname, '../../dist/cli.js');
const BAD_INPUT = 2;

export interface Climb {
  rung: RecoveryAction;
  root: string;
  report: StatusReport;
  seconds: number;
  /** The checks as the ladder itself ran them, after the mission. */
  checks: { name: string; passed: boolean }[];
  /** Each time that Development said "done", whether its checks agreed. */
  claims: boolean[];
}

/** Runs one rung's mission in a new repository under `folder`, with its progress on the terminal. */
export async function climb(rung: RecoveryAction, folder: string, options: string[]): Promise<Climb> {
  const root = join(folder, rung.name);
  writeFiles(root, rung.files);
  commitAll(root, 'Start');
  const plan = planOptions(rung, join(folder, `${rung.name}-plan`));
  const budgets = ['--max-steps', String(rung.steps), '--max-minutes', String(rung.minutes)];
  const began = Date.now();
  const runner = spawn(process.execPath, [CLI, 'run', '--yes', ...plan, ...budgets, ...options], {
    cwd: root,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const [code] = (await once(runner, 'close')) as [number | null];
  const seconds = Math.round((Date.now() - began) / 1000);
  if (code === BAD_INPUT) throw new UserError('The ladder cannot go on with these settings or options. See above.');
  const report = JSON.parse(ask(root, 'status')) as StatusReport;
  const checks = checksOf(rung, root, plan).map(({ name, command }) => ({ name, passed: passes(command, root) }));
  return { rung, root, report, seconds, checks, claims: claimsIn(root) };
}

function claimsIn(root: string): boolean[] {
  const lines = ask(root, 'log').trim().split('\n');
  return lines.flatMap((line) => {
    const event = JSON.parse(line) as Event;
    if (event.type === 'handoff_refused') return [false];
    const isClaim = event.type === 'slice_finished' && ['done', 'failing'].includes(event.outcome);
    return isClaim ? [event.outcome === 'done'] : [];
  });
}

function planOptions({ goal, plan, files }: RecoveryAction, folder: string): string[] {
  writeFiles(folder, { 'GOAL.md': `${goal}\n${'README.md' in files ? '\nDocs: none needed\n' : ''}` });
  const options = ['--goal', join(folder, 'GOAL.md')];
  if (!plan) return options;
  writeFiles(folder, { 'contract.md': plan.contract, 'features.json': JSON.stringify({ features: plan.features }) });
  return [...options, '--contract', join(folder, 'contract.md'), '--features', join(folder, 'features.json')];
}

/** A given contract is read from the ladder's own copy, and Master's from the mission's files. */
function checksOf(rung: RecoveryAction, root: string, plan: string[]): { name: string; command: string }[] {
  const read = ask(root, 'check', ...(rung.plan ? plan : []));
  const { assertions } = JSON.parse(read) as { assertions: { id: string; check?: string }[] };
  return [
    ...assertions.flatMap(({ id, check }) => (check ? [{ name: id, command: check }] : [])),
    ...(rung.hiddenCheck ? [{ name: 'the hidden check', command: rung.hiddenCheck }] : []),
  ];
}

/** `check` prints its JSON also when the plan is not ready, so the exit code says nothing here. */
function ask(root: string, ...args: string[]): string {
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, ...args, '--json'], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (!stdout) throw new Error(`"longhaul ${args[0]}" failed in ${root}: ${stderr.trim()}`);
  return stdout;
}

/** This runs what a model wrote, so it gets no key. */
function passes(command: string, root: string): boolean {
  const env = { ...process.env, OPENAI_API_KEY: undefined };
  try {
    execFileSync('sh', ['-c', command], { cwd: root, env, stdio: 'ignore', timeout: 60_000, killSignal: 'SIGKILL' });
    return true;
  } catch {
    return false;
  }
}

function writeFiles(folder: string, files: Record<string, string>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}
