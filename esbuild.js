const { chmodSync } = require('node:fs');
const { readFile, writeFile } = require('node:fs/promises');
const esbuild = require('esbuild');

const watching = process.argv.includes('--watch');

// playwright-core loads two files of its package by computed paths, which no bundler follows.
const playwrightData = {
  name: 'playwright-data',
  setup(build) {
    build.onLoad({ filter: /playwright-core[\\/]lib[\\/]coreBundle\.js$/ }, async ({ path }) => {
      const computed = /require\([\w.]+\(packageRoot, "(package|browsers)\.json"\)\)/g;
      const source = await readFile(path, 'utf8');
      if (source.match(computed)?.length !== 2) throw new Error('playwright-core loads its data in a new way.');
      return { contents: source.replace(computed, 'require("../$1.json")') };
    });
  },
};

// Each bundle is one file, so that a copy of it runs with nothing beside it.
const bundles = [
  { entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.js', banner: { js: '#!/usr/bin/env node' } },
  { entryPoints: ['src/editor/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] },
  { entryPoints: ['examples/shopfront-mission/main.ts'], outfile: 'dist/example.js' },
  {
    entryPoints: ['src/workspace/browser/main.ts'],
    outfile: 'dist/browser.js',
    plugins: [playwrightData],
    // Optional, and loaded only for other browsers.
    external: ['chromium-bidi', 'electron', 'bufferutil', 'utf-8-validate'],
    // Playwright reads the names of its classes and sends functions to the page as text, so both must stay as they are.
    minify: false,
    minifyWhitespace: true,
    keepNames: false,
    sourcemap: false,
  },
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
  // playwright-core's licence asks that its notices go wherever it does.
  const notices = ['NOTICE', 'LICENSE', 'ThirdPartyNotices.txt'].map((name) =>
    readFile(`node_modules/playwright-core/${name}`, 'utf8'),
  );
  await writeFile('dist/browser.LICENSE.txt', (await Promise.all(notices)).join('\n'));
}

main().catch((error) => {
  // esbuild has printed its own errors already.
  if (!error.errors) console.error(error);
  process.exitCode = 1;
});
