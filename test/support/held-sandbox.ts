import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onPath } from '../editor/support/programs';
import { scratchFolder, until } from './scratch';

/**
 * Gives a PATH with the real bubblewrap behind a script that holds it between its mounts and its remounts, where a busy
 * machine may hold it too. `--file` makes it create a file, and then wait for the end of a pipe.
 */
export function heldSandbox() {
  const folder = scratchFolder();
  const [held, released] = ['held', 'released'].map((name) => join(folder, name));
  const script = `#!/bin/bash
args=("$@")
for at in "\${!args[@]}"; do
  [ "\${args[at]}" = --remount-ro ] || continue
  exec 9< <(until [ -e '${released}' ]; do sleep 0.02; done)
  set -- "\${args[@]:0:at}" --file 9 '${held}' "\${args[@]:at}"
  break
done
exec '${onPath('bwrap')}' "$@"
`;
  writeFileSync(join(folder, 'bwrap'), script);
  chmodSync(join(folder, 'bwrap'), 0o755);
  return {
    PATH: folder + delimiter + process.env.PATH,
    /** Waits until a sandbox is held, does this, and lets it and all later ones go on. */
    async meanwhile(action) {
      await until(() => existsSync(held), 'a sandbox to be half set up');
      action();
      writeFileSync(released, '');
    },
  };
}
