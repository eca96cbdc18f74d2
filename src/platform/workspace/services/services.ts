import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../../../core/plan';
import { type CommandContext, type Running, startCommand } from '../commands/run';
import { exposeServers } from '../network/network-pool';
import { queue } from '../queue';
import { within } from '../timeout';
import type { ServiceFault, ServiceRequest } from '../workspace';
import { checkedPort, checkHealth } from './health';
import { isTaken } from './ports';

/** How long each of a project's services has to become healthy. */
export const SERVICE_WAIT_SECONDS = 120;

const MAX_OUTPUT = 8000;
const LONGEST_PAUSE_MS = 1000;
/** The minimum time for a check, so that the last one before the deadline can still give a real answer. */
const SHORTEST_CHECK_SECONDS = 2;
const RELEASE_MS = 10_000;

/** Keeps the shell alive after `start` exits with 0, so that a service that daemonizes does not count as ended. */
const HOLD = '"$@" || exit; while sleep 86400; do :; done';

type Fault = Omit<ServiceFault, 'output'>;

interface Started {
  service: Service;
  running: Running;
  port: number | undefined;
  exitCode?: number;
}

/** Starts, checks and stops the services of one workspace. */
export class Services {
  private readonly enqueue = queue();
  private live: Started[] = [];
  private latest: Started[] = [];

  start(
    request: ServiceRequest,
    getContext: (command: string) => Promise<CommandContext>,
    signal: AbortSignal,
  ): Promise<ServiceFault | undefined> {
    return this.enqueue(async () => {
      await this.endAll();
      this.latest = [];
      try {
        const fault = await this.startEach(request, getContext, signal);
        if (!fault) return void (await exposeServers());
        await this.endAll();
        // The output is read after the services have ended, because only then is it complete.
        const failing = this.latest.find(({ service }) => service.name === fault.service);
        return { ...fault, output: failing ? await tailOf(failing) : '' };
      } catch (error) {
        await this.endAll();
        throw error;
      }
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.endAll());
  }

  private async startEach(
    { services, waitSeconds }: ServiceRequest,
    getContext: (command: string) => Promise<CommandContext>,
    signal: AbortSignal,
  ): Promise<Fault | undefined> {
    for (const service of inDependencyOrder(services)) {
      signal.throwIfAborted();
      const port = this.portOf(service);
      if (port !== undefined && (await isTaken(port))) return this.busy(service, port);
      const context = await getContext(service.start);
      const started = await this.launch(service, port, context);
      const problem = await this.untilHealthy(service, { context, waitSeconds }, signal);
      const exited = this.live.find(({ exitCode }) => exitCode !== undefined);
      if (exited) return failed(exited, `exited with ${exited.exitCode}.`);
      if (problem) return failed(started, `was not healthy after ${waitSeconds} seconds. ${context.mask(problem)}`);
    }
    return undefined;
  }

  /**
   * Returns the port that must be free. It defaults to the health check's, where another program would pass the check.
   */
  private portOf(service: Service): number | undefined {
    const checked = checkedPort(service);
    return service.port ?? (this.live.some(({ port }) => port === checked) ? undefined : checked);
  }

  private busy({ name }: Service, port: number): Fault {
    const holder = this.live.find((started) => started.port === port)?.service.name;
    const advice = holder ? `The service "${holder}" has it too.` : 'Stop what listens there, or use another port.';
    const message = `Port ${port}, which the service "${name}" needs, is already in use. ${advice}`;
    return { service: name, kind: 'busy', message };
  }

  private async launch(service: Service, port: number | undefined, context: CommandContext): Promise<Started> {
    const prefix = [...context.prefix, '/bin/sh', '-c', HOLD, 'longhaul'];
    const running = await startCommand({ ...context, prefix, command: service.start });
    const started: Started = { service, running, port };
    void running.exitCode.then((code) => {
      if (this.live.includes(started)) started.exitCode = code;
    });
    this.live.push(started);
    this.latest.push(started);
    return started;
  }

  /** Polls the health check until it passes, time runs out or any service exits. Returns the last problem, if any. */
  private async untilHealthy(
    service: Service,
    { context, waitSeconds }: { context: CommandContext; waitSeconds: number },
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const deadline = performance.now() + waitSeconds * 1000;
    const exit = Promise.race(this.live.map(({ running }) => running.exitCode));
    for (let pause = 50; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const seconds = Math.max((deadline - performance.now()) / 1000, SHORTEST_CHECK_SECONDS);
      const problem = await checkHealth(service, { context, seconds }, signal);
      const isOver = !problem || performance.now() >= deadline || (await within(pause, exit, signal)) !== undefined;
      signal.throwIfAborted();
      if (isOver) return problem;
    }
  }

  /** Stops the services and waits a while for their ports. The next start reports a port that is still taken. */
  private async endAll(): Promise<void> {
    for (let last; (last = this.live.pop());) {
      await last.running.end();
      const deadline = performance.now() + RELEASE_MS;
      while (last.port !== undefined && performance.now() < deadline && (await isTaken(last.port))) await sleep(50);
    }
  }
}

/** Cycles and unknown names are tolerated here, because the plan parser has already reported them. */
export function inDependencyOrder(services: Service[]): Service[] {
  const seen = new Set<Service>();
  const withNeeds = (service: Service): Service[] => {
    if (seen.has(service)) return [];
    seen.add(service);
    return [...services.filter(({ name }) => service.dependsOn.includes(name)).flatMap(withNeeds), service];
  };
  return services.flatMap(withNeeds);
}

function failed({ service: { name } }: Started, what: string): Fault {
  return { service: name, kind: 'failed', message: `The service "${name}" ${what}` };
}

async function tailOf({ running }: Started): Promise<string> {
  const text = await running.output(true);
  return text.length > MAX_OUTPUT ? `[earlier output left out]\n${text.slice(-MAX_OUTPUT)}` : text;
}
