import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { decodeText } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import { stampOf } from '../../../platform/store/journal-reader';
import type { Repository } from '../../../platform/workspace/repository';
import { readRule } from '../model/rule-files';
import type { Rule } from '../schema/pitfall';

const MAX_FILES = 200;
const MAX_BYTES = 1 << 20;

/** A read-only view of the checks in `.agent/rules/`, with a problem for each file that cannot be parsed. */
export class RuleView {
  rules: (Rule & { path: string })[] = [];
  problems: string[] = [];
  private stamp = '';

  constructor(private readonly repository: Repository) {}

  /** Reloads if a file changed, and returns whether one did. */
  refresh(): boolean {
    const { root } = this.repository;
    const folder = join(root, AGENT_FOLDER.rules);
    const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
    const paths = names
      .filter((name) => /\.md$/i.test(name))
      .slice(0, MAX_FILES)
      .map((name) => `${AGENT_FOLDER.rules}/${name}`);
    const stamp = paths.join() + stampOf(...paths.map((path) => join(root, path)));
    if (stamp === this.stamp) return false;
    Object.assign(this, { stamp, rules: [], problems: [] });
    for (const path of paths) {
      try {
        const stats = statSync(join(root, path));
        const isSmall = stats.isFile() && stats.size <= MAX_BYTES;
        const rule = isSmall && readRule(path, decodeText(readFileSync(join(root, path))));
        if (rule) this.rules.push({ ...rule, path });
      } catch (error) {
        this.problems.push(messageOf(error));
      }
    }
    return true;
  }
}
