// Loaded into a runner with `node --require`, it keeps the repository as it is after each append to the journal.
const fs = require('node:fs');
const { join } = require('node:path');

const isJournal = (path) => /[\\/]longhaul[\\/]missions[\\/][^\\/]+[\\/]journal\.jsonl$/.test(String(path));

/** A moment is a list of entries. Those of one version of a file all name the same copy. */
function keepMoments(root, store) {
  const { openSync, closeSync, renameSync, writeSync } = fs;
  const copies = new Map();
  let [journal, count] = [undefined, 0];

  function entriesIn(folder) {
    return fs.readdirSync(join(root, folder)).flatMap((name) => {
      const path = join(folder, name);
      try {
        const stats = fs.lstatSync(join(root, path));
        if (stats.isDirectory()) return [{ path, time: 0 }, ...entriesIn(path)];
        if (!stats.isFile()) return [];
        const version = `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs}`;
        const copy = copies.get(version) ?? `copy-${copies.size}`;
        if (!copies.has(version)) fs.copyFileSync(join(root, path), join(store, copy));
        copies.set(version, copy);
        return { path, time: stats.mtimeMs, copy };
      } catch (error) {
        // The runner stands still meanwhile, but its git does not.
        if (error.code === 'ENOENT') return [];
        throw error;
      }
    });
  }

  const keep = () => fs.writeFileSync(join(store, `${++count}.json`), JSON.stringify(entriesIn('')));
  const after =
    (call, then) =>
    (...args) => {
      const result = call(...args);
      then(args, result);
      return result;
    };
  fs.renameSync = after(renameSync, ([, to]) => isJournal(to) && keep());
  fs.openSync = after(openSync, ([path, flags], file) => isJournal(path) && flags !== 'r' && (journal = file));
  fs.closeSync = after(closeSync, ([file]) => file === journal && (journal = undefined));
  fs.writeSync = after(writeSync, ([file]) => file === journal && keep());
}

/** Puts the repository back as it was after event `seq`. Files are written in their first order, so their ages compare as they did. */
function restoreMoment(root, store, seq) {
  const entries = JSON.parse(fs.readFileSync(join(store, `${seq}.json`), 'utf8'));
  fs.rmSync(root, { recursive: true, force: true });
  for (const { path, copy } of entries.sort((a, b) => a.time - b.time)) {
    if (copy) fs.copyFileSync(join(store, copy), join(root, path));
    else fs.mkdirSync(join(root, path), { recursive: true });
  }
}

const store = process.env.SOAK_MOMENTS;
delete process.env.SOAK_MOMENTS;
if (store) keepMoments(process.cwd(), store);

module.exports = { restoreMoment };
