import { copyFileSync, cpSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { freePort, hasBrowser, NO_BROWSER } from './machine';
import { commitAll } from './repository';

/** This file runs from its own folder, and also as a part of `dist/example.js`. */
export const PROJECT = join(__dirname, basename(__dirname) === 'dist' ? '..' : '../..');

/** A new git repository in this empty folder or a temporary one, with the shop and the mission's GOAL.md in its one commit. */
export function copyShopfront(root = realpathSync(mkdtempSync(join(tmpdir(), 'shopfront-')))): string {
  cpSync(join(PROJECT, 'examples/shopfront'), root, { recursive: true });
  copyFileSync(join(PROJECT, 'examples/shopfront-mission/GOAL.md'), join(root, 'GOAL.md'));
  const services = join(root, '.agent/services.yaml');
  writeFileSync(services, readFileSync(services, 'utf8').replaceAll('3000', String(freePort())));
  if (!hasBrowser()) writeFileSync(join(root, '.agent/environment.md'), `# Environment\n\n${NO_BROWSER}\n`);
  commitAll(root, 'Open the shop');
  return root;
}
