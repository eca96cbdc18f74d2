const { readFile, rm, writeFile } = require('node:fs/promises');
const { dirname } = require('node:path');
const esbuild = require('esbuild');
const { notices } = require('./.ci/notices');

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

// The extension activates without these libraries. Each is a bundle of its own, loaded when one of its names is used.
const LATE = ['yaml', 'vscode-jsonrpc/node', 'jsonc-parser', 'picomatch'];
const lateFile = (name) => `late/${name.split('/')[0]}.js`;
const lateLibraries = {
  name: 'late-libraries',
  setup(build) {
    build.onResolve({ filter: /^[\w@]/ }, ({ path }) => (LATE.includes(path) ? { path, namespace: 'late' } : null));
    build.onResolve({ filter: /^\./, namespace: 'late' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: 'late' }, ({ path }) => ({
      contents: `const load = () => require('../${lateFile(path)}');
        Object.defineProperties(exports, { __esModule: { value: true }, default: { enumerable: true, get: load } });
        for (const name of ${JSON.stringify(Object.keys(require(path)).filter((name) => name !== 'default'))})
          Object.defineProperty(exports, name, { enumerable: true, get: () => load()[name] });`,
    }));
  },
};

// esbuild would otherwise copy the whole API's names for each file that imports it.
const oneVscode = {
  name: 'one-vscode',
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    build.onLoad({ filter: /./, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// esbuild splits only ES modules at their `import()`s, and VS Code 1.99 loads only CommonJS.
const asCommonJs = {
  name: 'as-commonjs',
  setup(build) {
    build.onEnd(async ({ outputFiles }) => {
      await rm('dist/parts', { recursive: true, force: true });
      await Promise.all(
        outputFiles.map(({ path, text }) =>
          esbuild.build({
            stdin: { contents: text, resolveDir: dirname(path) },
            outfile: path,
            format: 'cjs',
            target: 'node20',
            supported: { 'dynamic-import': false },
            minify: !watching,
            sourcemap: 'linked',
          }),
        ),
      );
    });
  },
};

// The catalogue of prices is reduced here, and bundled as one string, which costs nothing until it is parsed.
const catalogueBuilds = [];
const reducedCatalogue = {
  name: 'reduced-catalogue',
  setup(build) {
    build.onLoad({ filter: /catalogue[\\/]entries\.ts$/ }, async ({ path }) => {
      const options = { entryPoints: [path], bundle: true, platform: 'node', write: false, metafile: true };
      const built = (catalogueBuilds[0] = await esbuild.build(options));
      const loaded = { exports: {} };
      new Function('module', 'require', built.outputFiles[0].text)(loaded, require);
      const json = JSON.stringify(loaded.exports.catalogueServices());
      return { contents: `export const catalogueServices = () => JSON.parse(${JSON.stringify(json)});` };
    });
  },
};

// Node keeps a program's text in memory, and a single character beyond Latin-1 doubles its size. esbuild escapes them
// everywhere but in patterns, written as literals or with `String.raw`, where an escape means the same.
const asciiOnly = {
  name: 'ascii-only',
  setup(build) {
    const { outfile } = build.initialOptions;
    const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    build.onEnd(async ({ errors }) => {
      if (errors.length === 0)
        await writeFile(outfile, (await readFile(outfile, 'utf8')).replace(/[\x80-\uffff]/g, escaped));
    });
  },
};

// Each program is one file, so that a copy of it runs with nothing beside it.
const bundles = [
  {
    entryPoints: ['src/hosts/cli/main.ts'],
    outfile: 'dist/cli.js',
    plugins: [reducedCatalogue, asciiOnly],
    // Stack traces and SDKs need the names. Giving short ones back costs a call for each closure, which doubles the fold's time.
    minify: false,
    minifyWhitespace: !watching,
    minifySyntax: !watching,
    keepNames: false,
  },
  {
    entryPoints: ['src/hosts/vscode/extension.ts'],
    outdir: 'dist',
    chunkNames: 'parts/[name]-[hash]',
    format: 'esm',
    splitting: true,
    write: false,
    sourcemap: 'inline',
    plugins: [lateLibraries, oneVscode, asCommonJs],
    keepNames: false,
  },
  ...LATE.map((name) => ({
    stdin: { contents: `module.exports = require('${name}');`, resolveDir: __dirname },
    outfile: `dist/${lateFile(name)}`,
  })),
  {
    entryPoints: ['webview-ui/main.tsx'],
    outfile: 'dist/dashboard/main.js',
    platform: 'browser',
    target: 'es2022',
    mainFields: ['browser', 'module', 'main'],
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
    banner: { css: '/* The icons are the codicons, by Microsoft Corporation, under the licence CC BY 4.0. */' },
    keepNames: false,
    sourcemap: watching,
  },
  { entryPoints: ['examples/shopfront-mission/main.ts'], outfile: 'dist/example.js' },
  {
    entryPoints: ['src/platform/workspace/browser/main.ts'],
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
  metafile: true,
  logLevel: watching ? 'info' : 'warning',
  ...bundle,
}));

async function main() {
  if (watching) return Promise.all(bundles.map(async (bundle) => (await esbuild.context(bundle)).watch()));
  const builds = await Promise.all(bundles.map((bundle) => esbuild.build(bundle)));
  await writeFile(
    'dist/THIRD-PARTY-NOTICES.txt',
    notices([...builds, ...catalogueBuilds].map(({ metafile }) => metafile)),
  );
}

main().catch((error) => {
  // esbuild has printed its own errors already.
  if (!error.errors) console.error(error);
  process.exitCode = 1;
});
