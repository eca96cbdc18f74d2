import { RoutedMission } from '../../src/addons/router/client/routed-mission';
import { needsRunner } from '../../src/addons/router/model/router-input';
import { readModelSettings } from '../../src/core/models/settings';
import { findRepository } from '../../src/platform/workspace/repository';
import { cleanEnvironment, CLI, environmentFor } from './cli';
import { git, scratchFolder, until, writeFiles } from './scratch';

/** An event as the router would hand it over. */
export function delivery(number, trigger = {}, more = {}) {
  return {
    id: `T${number}`,
    isAllowed: false,
    trigger: {
      key: `key-${number}`,
      source: 'github',
      kind: 'comment',
      thread: 'github:acme/shop#1',
      place: 'acme/shop',
      sender: 'visitor',
      labels: [],
      addressed: false,
      text: `Text ${number}`,
      ...trigger,
    },
    ...more,
  };
}

/** Runners inherit this process's environment, so it is the tests' own for as long as the suite lasts. */
export function useCleanEnvironment() {
  const own = process.env;
  before(() => void (process.env = cleanEnvironment()));
  after(() => void (process.env = own));
}

/** Plays the router's part for a mission that `setUp` has prepared. */
export async function routerFor({ root, model, planFlags }) {
  const host = {
    cli: { script: CLI, folder: root },
    repository: await findRepository(root),
    settings: readModelSettings(environmentFor(model)),
  };
  model.detached = true;
  const plan = { contract: planFlags[1], features: planFlags[3] };
  const usual = { key: 'first', thread: 'github:acme/shop#1', title: 'Mend the total', events: [], ...plan };
  return (start = {}) => RoutedMission.start(host, { ...usual, ...start, options: { yes: true, ...start.options } });
}

/** Lets the mission work until it has no runner and needs none. */
export async function settled(mission) {
  await until(async () => {
    await mission.revive();
    const summary = await mission.refresh();
    return summary.status === 'waiting' || (!needsRunner(summary) && !summary.hasRunner);
  }, 'the mission to settle');
  return mission.refresh();
}

/** Gives the repository a bare `origin`, and a clone of that in which somebody else works. */
export function withRemote(root) {
  const [bare, clone] = [scratchFolder(), scratchFolder()];
  git(root, 'clone', '-q', '--bare', root, bare);
  git(root, 'remote', 'add', 'origin', bare);
  git(root, 'clone', '-q', bare, clone);
  const push = (branch, files) => {
    git(clone, 'fetch', '-q');
    git(clone, 'checkout', '-q', '--detach', `origin/${branch}`);
    writeFiles(clone, files);
    git(clone, 'add', '-A');
    git(clone, 'commit', '-qm', `Change ${Object.keys(files).join(', ')}`);
    git(clone, 'push', '-q', 'origin', `HEAD:refs/heads/${branch}`);
  };
  return { bare, push };
}
