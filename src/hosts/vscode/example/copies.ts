import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { callCli } from '../../client/cli-process';
import { SCRIPTED_MODEL } from '../../client/example-process';
import { missionsIn, type MissionView } from '../../client/mission-view';

/** The window's title and the Explorer show this name. */
const FOLDER = 'scripted-example';
/** A file beside a copy whose mission has not been started yet. */
const UNSTARTED = 'unstarted';

export interface MissingProgram {
  name: 'git' | 'node' | 'npm';
  /** The version that is there, if it is too old. */
  found?: string;
}

/** The scratch copies of the example. They are known by their place in the extension's storage, which no repository can claim. */
export class ExampleCopies {
  constructor(
    readonly program: string,
    private readonly storage: string,
  ) {}

  async missingPrograms(): Promise<MissingProgram[]> {
    return JSON.parse(await this.ask('missing')) as MissingProgram[];
  }

  /** Gives the new copy's folder. */
  async make(): Promise<string> {
    mkdirSync(this.storage, { recursive: true });
    const home = mkdtempSync(join(realpathSync(this.storage), 'copy-'));
    try {
      await this.ask('copy', join(home, FOLDER));
      writeFileSync(join(home, UNSTARTED), '');
      return join(home, FOLDER);
    } catch (error) {
      rmSync(home, { recursive: true, force: true });
      throw error;
    }
  }

  /** Of any other folder only the name is looked at. */
  has(folder: string): boolean {
    if (basename(folder) !== FOLDER || !existsSync(folder) || !existsSync(this.storage)) return false;
    return dirname(dirname(realpathSync.native(folder))) === realpathSync.native(this.storage);
  }

  /** True once for each copy, however many windows ask. */
  claim(folder: string): boolean {
    if (!this.has(folder)) return false;
    try {
      unlinkSync(join(dirname(folder), UNSTARTED));
      return true;
    } catch {
      return false;
    }
  }

  /** A mission that the owner starts in a copy runs on their own model. */
  isScripted({ repository, mission }: Pick<MissionView, 'repository' | 'mission'>): boolean {
    if (!this.has(repository.root)) return false;
    // A mission that was imported or has just begun has had no runner yet.
    return mission.runner ? mission.runner.models.master === SCRIPTED_MODEL : missionsIn(repository)[0] === mission.id;
  }

  private ask(...args: string[]): Promise<string> {
    return callCli({ script: this.program, folder: dirname(this.program) }, ['--for-editor', ...args]);
  }
}
