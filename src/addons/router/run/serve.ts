import { setTimeout as sleep } from 'node:timers/promises';
import { refuseBadScope } from '../../../core/scope';
import type { Cli } from '../../../hosts/client/cli-process';
import type { Repository } from '../../../platform/workspace/repository';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { storeFolder } from '../../../platform/store/layout';
import { LockSocket } from '../../../platform/store/lock';
import { serveLockSocket } from '../../../platform/store/serve-lock-socket';
import { routerStore } from '../client/router-reader';
import { inboxTrigger } from '../model/inbox';
import { RouterCommand, type ServeRequest } from '../schema/command';
import type { NewRouterEvent, RouterEvent } from '../schema/events';
import type { Router } from '../schema/state';
import type { Intake } from './channel';
import { openChannels } from './channels/open-channels';
import { checkConfiguration, readConfiguration } from './configuration';
import { storeTrigger } from './inbox';
import { MissionWatcher } from './mission-watcher';
import { reconcile } from './reconciler';
import { RouterJournal } from './router-journal';
import { RouterModels } from './router-models';

/** Warnings are rate-limited, because anyone who can reach the listener could otherwise fill the journal with them. */
const WARNINGS = { most: 10, inMs: 10 * 60_000 };

export interface ServeHost {
  cli: Cli;
  repository: Repository;
  signal: AbortSignal;
  notice: (text: string) => void;
  onEvent: (event: RouterEvent, router: Router) => void;
}

/** Runs the router until the signal aborts or a `stop` command arrives. Its missions keep running afterwards. */
export async function serve(request: ServeRequest, { cli, repository, ...host }: ServeHost): Promise<void> {
  const configuration = readConfiguration(repository);
  checkConfiguration(configuration, request);
  const scope = refuseBadScope(request.scope);
  const { triggers: settings, options } = configuration;
  const stopping = new AbortController();
  const signal = AbortSignal.any([host.signal, stopping.signal]);
  const lockSocket = await lockForRouter(repository);
  let journal: RouterJournal | undefined;
  try {
    const open = (journal = new RouterJournal(routerStore(repository.commonDir), host.notice));
    const { router } = open;
    let wake = (): void => undefined;
    const record = (event: NewRouterEvent): void => {
      host.onEvent(open.append(event, Date.now()), router);
      wake();
    };
    const intake = intakeOf(router, record);
    const models = new RouterModels(request.settings, options);
    serveLockSocket(lockSocket, (sent) => {
      const command = RouterCommand.parse(sent);
      if (command.type === 'write') return { text: storeTrigger(router, inboxTrigger(router, command), record) };
      if (command.type === 'use_models') {
        checkConfiguration(configuration, { ...request, settings: command.settings });
        models.replace(command.settings);
        record({ type: 'models_changed' });
        return { text: 'The router uses the new models.' };
      }
      stopping.abort();
      return { text: 'The router stops.' };
    });
    const opened = await openChannels(settings.channels, { ...process.env, ...request.variables }, intake);
    try {
      record({ type: 'router_started', pid: process.pid, address: opened.address });
      const missionHost = {
        cli,
        repository,
        get settings() {
          return models.settings;
        },
      };
      const warn = (text: string): void => intake.warn(text);
      const watcher = new MissionWatcher(missionHost, warn);
      await reconcile(
        {
          host: missionHost,
          settings,
          configured: options,
          options: request.options,
          scope,
          machine: request.machine,
          models,
          channels: opened.channels,
          watcher,
          signal,
          input: () => ({ router, settings, summaries: watcher.summaries, now: Date.now() }),
          record,
          warn,
        },
        (listener) => (wake = listener),
      );
    } finally {
      stopping.abort();
      await opened.close();
    }
  } finally {
    lockSocket.close();
    journal?.close();
  }
}

async function lockForRouter({ commonDir }: Repository): Promise<LockSocket> {
  const lockSocket = await LockSocket.open(storeFolder(commonDir));
  try {
    for (let tries = 0; ; tries++) {
      const holder = await lockSocket.claim(routerStore(commonDir).lock, { kind: 'runner', mission: '' });
      if (!holder) return lockSocket;
      if (holder.kind === 'runner' || tries === 400) {
        throw new UserError(
          `This repository has a router already (process ${holder.pid}). "longhaul serve --stop" ends it.`,
        );
      }
      await sleep(25);
    }
  } catch (error) {
    lockSocket.close();
    throw error;
  }
}

function intakeOf(router: Router, record: (event: NewRouterEvent) => void): Intake {
  const settled = (action: () => unknown): Promise<void> => new Promise((resolve) => resolve(void action()));
  return {
    take: (trigger) => settled(() => storeTrigger(router, trigger, record)),
    cursor: (name) => router.cursors.get(name),
    keepCursor: (name, value) =>
      settled(() => router.cursors.get(name) === value || record({ type: 'cursor_kept', name, value })),
    warn(written) {
      const text = oneLine(written, 1000);
      const recent = router.warnings.filter(({ at }) => Date.now() - Date.parse(at) < WARNINGS.inMs);
      if (recent.length < WARNINGS.most && !recent.some((each) => each.text === text))
        record({ type: 'warning_given', text });
    },
  };
}
