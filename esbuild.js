const { chmodSync } = require('node:fs');
const esbuild = require('esbuild');

const watching = process.argv.includes('--watch');

// Each bundle is one file, so that a copy of it runs with nothing beside it.
const bundles = [
  { entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.js', banner: { js: '#!/usr/bin/env node' } },
  { entryPoints: ['src/editor/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  { entryPoints: ['examples/shopfront-mission/main.ts'], outfile: 'dist/example.js' },
].map((bundle) => ({
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.md': 'text' },
  minify: !watching,
  keepNames: true,
  sourcemap: 'linked',
  logLevel: watching ? 'info' : 'warning',
  ...bundle,
}));

async function main() {
  if (watching) return Promise.all(bundles.map(async (bundle) => (await esbuild.context(bundle)).watch()));
  await Promise.all(bundles.map((bundle) => esbuild.build(bundle)));
  chmodSync('dist/cli.js', 0o755);
}

main().catch((error) => {
  // esbuild has printed its own errors already.
  if (!error.errors) console.error(error);
  process.exitCode = 1;
});
