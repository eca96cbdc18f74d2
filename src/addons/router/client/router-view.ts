import { runnerPid } from '../../../platform/store/lock-holder';
import type { Repository } from '../../../platform/workspace/repository';
import type { RouterEvent } from '../schema/events';
import type { Router } from '../schema/state';
import { RouterReader, type RouterStore, routerStore } from './router-reader';

/** A read-only view of the router's state for the CLI and the editor. Call `refresh` to update it. */
export class RouterView {
  readonly store: RouterStore;
  readonly router: Router;
  /** The events that the journal held when the view was opened. */
  readonly history: RouterEvent[];
  /** Null while no router serves this repository. */
  pid: number | null = null;
  private readonly reader: RouterReader;

  /** If no router has ever run here, the view starts empty and fills once one does. */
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

  /** Updates the view, and returns the events since the last refresh. */
  async refresh(): Promise<RouterEvent[]> {
    this.pid = await runnerPid(this.store.lock);
    return this.reader.readNew();
  }
}
