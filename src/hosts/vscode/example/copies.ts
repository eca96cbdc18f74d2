import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { callCli } from '../../client/cli-process';
import { SCRIPTED_MODEL } from '../../client/example-process';
import { missionsIn, type MissionView } from '../../client/mission-view';

/** The window's title and the Explorer show this name. */
const FOLDER = 'scripted-example';
/** A marker file next to a copy whose mission has not been started yet. */
const UNSTARTED = 'unstarted';

export interface MissingProgram {
  name: 'git' | 'node' | 'npm';
  /** The installed version, if the program is present but too old. */
  found?: string;
}

/**
 * Manages scratch copies of the example. A copy is recognised by its location in the extension's storage, so no other
 * repository can pass for one.
 */
export class ExampleCopies {
  constructor(
    readonly program: string,
    private readonly storage: string,
  ) {}

  async missingPrograms(): Promise<MissingProgram[]> {
    return JSON.parse(await this.ask('missing')) as MissingProgram[];
  }

  /** Makes a copy, and returns its folder. */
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

  /** Whether `folder` is a copy. The name is checked first, so that other folders cost no disk access. */
  has(folder: string): boolean {
    if (basename(folder) !== FOLDER || !existsSync(folder) || !existsSync(this.storage)) return false;
    return dirname(dirname(realpathSync.native(folder))) === realpathSync.native(this.storage);
  }

  /** Claims the right to start a copy's mission. Returns true only once for each copy, across all windows. */
  claim(folder: string): boolean {
    if (!this.has(folder)) return false;
    try {
      unlinkSync(join(dirname(folder), UNSTARTED));
      return true;
    } catch {
      return false;
    }
  }

  /** Whether this is the example's own mission. Any other mission in a copy uses the owner's model. */
  isScripted({ repository, mission }: Pick<MissionView, 'repository' | 'mission'>): boolean {
    if (!this.has(repository.root)) return false;
    // A mission that was imported or has just been created has no runner on record yet.
    return mission.runner ? mission.runner.models.master === SCRIPTED_MODEL : missionsIn(repository)[0] === mission.id;
  }

  private ask(...args: string[]): Promise<string> {
    return callCli({ script: this.program, folder: dirname(this.program) }, ['--for-editor', ...args]);
  }
}
