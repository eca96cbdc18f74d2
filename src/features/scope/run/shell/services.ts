import { DeferredToolCall } from '../../../../engine/agent/tool';
import type { Session } from '../../../../engine/session';
import type { StepContext } from '../../../../engine/step-context';
import { SERVICE_WAIT_SECONDS } from '../../../../platform/workspace/services/services';
import type { ServiceFault } from '../../../../platform/workspace/workspace';
import { fenceIn } from '../../model/fence/policy';
import { thisMoment } from '../tracking/moment';
import { nextPatchId } from '../tracking/out-of-scope-changes';
import { enforceScope, type WatchedInterval } from '../tracking/scope-check';
import { commandEnvironment } from './environment';

const servicesBySession = new WeakMap<Session, Services>();

export function servicesOf({ session, sandbox }: StepContext): Services {
  const services = servicesBySession.get(session) ?? new Services(session, sandbox !== null);
  servicesBySession.set(session, services);
  return services;
}

/**
 * Runs the project's services for as long as one step needs them. They execute the mission's code, so the fence applies
 * to them too: their changes are checked when they stop.
 */
class Services {
  private running?: Omit<WatchedInterval, 'id'>;
  private endExposure?: () => void;

  constructor(
    private readonly session: Session,
    private readonly confined: boolean,
  ) {}

  get areRunning(): boolean {
    return this.running !== undefined;
  }

  /**
   * Starts the services, and returns the fault if one fails, which counts against the work. A busy port does not: it
   * blocks the mission.
   */
  async start(signal: AbortSignal): Promise<ServiceFault | undefined> {
    if (this.running) return undefined;
    const { session, confined } = this;
    const { mission, workspace } = session;
    const { services } = mission.plan.project;
    const watch = { fence: fenceIn(mission), reserved: !confined };
    const since = await thisMoment(session);
    const before = await workspace.snapshot(watch);
    const readOnlyAmong: WatchedInterval['readOnlyAmong'] = (paths) => workspace.readOnlyAmong('services', paths);
    this.running = { by: 'runner', since, watch, before, kind: 'service', counts: () => true, readOnlyAmong };
    this.endExposure = confined ? undefined : session.files.expose();
    const request = { services, waitSeconds: SERVICE_WAIT_SECONDS, ...commandEnvironment(session, 'runner', confined) };
    const fault = await workspace.startServices(request, signal);
    if (!fault) {
      session.record({ type: 'services_started', names: services.map(({ name }) => name) });
      return undefined;
    }
    await this.stop();
    if (fault.kind === 'failed') return fault;
    session.record({ type: 'mission_blocked', reason: fault.message });
    throw new DeferredToolCall();
  }

  async stop(): Promise<void> {
    const { session, running } = this;
    if (!running) return;
    this.running = undefined;
    const { workspace, authorship } = session;
    await workspace.stopServices().finally(this.endExposure);
    const after = await workspace.snapshot(running.watch);
    if (after !== running.before) await enforceScope(session, { ...running, id: nextPatchId(session) }, after);
    authorship.restartFrom(await workspace.snapshot());
  }

  /** Runs `action`, and then stops any services that it started. */
  async during<Result>(action: () => Promise<Result>): Promise<Result> {
    try {
      return await action();
    } finally {
      await this.stop();
    }
  }
}
