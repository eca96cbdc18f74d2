// Gathers the licences and notices of the libraries in the bundles, which ask that these go wherever their code does.
const { readdirSync, readFileSync } = require('node:fs');
const { posix } = require('node:path');

const NOTICE = /^(licen[cs]e|notice|copying|thirdpartynotices)([-_.][\w.-]*)?(?<!\.[cm]?[jt]s|\.map)$|\.LICENSE$/i;
const PACKAGE = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** One text for the builds that these esbuild metafiles describe. */
function notices(metafiles) {
  const sources = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .filter((path) => PACKAGE.test(path));
  const folders = new Map();
  for (const path of sources) {
    const [root] = PACKAGE.exec(path);
    if (!folders.has(root)) folders.set(root, new Set());
    // A library may hold another's code in a subfolder, with that one's licence beside it.
    for (let at = posix.dirname(path); at.length >= root.length; at = posix.dirname(at)) folders.get(root).add(at);
  }
  const sections = new Set([...folders].map(([root, within]) => section(root, [...within].sort())));
  return ['Longhaul holds code of the libraries below, each under its own terms.\n', ...[...sections].sort()].join(
    '\n',
  );
}

function section(root, folders) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${root}/package.json`, 'utf8'));
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && NOTICE.test(entry.name))
      .map((entry) => `${folder}/${entry.name}`),
  );
  const texts = files.map((path) => `--- ${posix.relative(root, path)}\n\n${readFileSync(path, 'utf8').trim()}\n`);
  if (texts.length === 0) texts.push(`By ${author?.name ?? author ?? 'its authors'}. It comes with no licence file.\n`);
  return [`======== ${name} ${version} (${license})\n`, ...texts].join('\n');
}

module.exports = { notices };
