// Fetches Maven's plugins and JUnit into its own cache. The missions then run with Maven offline.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/scratch';
import { PROJECTS } from './projects';

const cwd = scratchFolder(PROJECTS.Maven.files);
rmSync(join(cwd, '.mvn'), { recursive: true });
const { error, status, stdout } = spawnSync('mvn', ['-B', '-Dmaven.test.failure.ignore', 'package'], {
  cwd,
  encoding: 'utf8',
});
if (!error && status !== 0) {
  console.error(`Maven could not fetch what its project needs:\n${stdout.slice(-2000)}`);
  process.exitCode = 1;
}
