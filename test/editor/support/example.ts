import { execFileSync } from 'node:child_process';
import { until } from '../../support/scratch';

/** Tries the example from the palette, in a window that has no folder or an earlier copy. Gives the new copy's folder. */
export async function openExample(window) {
  const folder = () => new URL(window.page.url()).searchParams.get('folder');
  const before = folder();
  await window.command('Longhaul: Try the Example Mission');
  const root = await until(() => folder() !== before && folder(), 'the copy to open');
  window.roots.push(root);
  await window.ready();
  return root;
}

/** The processes of the scripted model that serve this copy. */
export function modelsOf(root) {
  const lines = execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.endsWith(`--for-editor model ${root}`));
}
