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
