import { runnerPid } from '../../../platform/store/lock-holder';
import type { Repository } from '../../../platform/workspace/repository';
import type { RouterEvent } from '../schema/events';
import type { Router } from '../schema/state';
import { RouterReader, type RouterStore, routerStore } from './router-reader';

/** The router as a host sees it: read from its journal, and brought up to date on request. */
export class RouterView {
  readonly store: RouterStore;
  readonly router: Router;
  /** Every event that there was when the view was opened. */
  readonly history: RouterEvent[];
  /** Null while no router serves this repository. */
  pid: number | null = null;
  private readonly reader: RouterReader;

  /** Where there never was a router, the view is empty, and fills once there is one. */
  static async open(repository: Repository): Promise<RouterView> {
    const pid = await runnerPid(routerStore(repository.commonDir).lock);
    return Object.assign(new RouterView(repository), { pid });
  }

  private constructor(readonly repository: Repository) {
    this.store = routerStore(repository.commonDir);
    this.reader = new RouterReader(this.store);
    this.router = this.reader.router;
    this.history = this.reader.history;
  }

  /** The events since the last look. */
  async refresh(): Promise<RouterEvent[]> {
    this.pid = await runnerPid(this.store.lock);
    return this.reader.readNew();
  }
}
