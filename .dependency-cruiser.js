// The layout rules of docs/architecture.md.
/** A folder of src/ may import only itself and the folders before it. */
const ORDER = [
  'lib',
  'core',
  'platform',
  'engine',
  'features/steering',
  'features/scope',
  'features/hooks',
  'features/planning',
  'features/notes',
  'features/proof',
  'features/validation',
  'features/context',
  'features/supervision',
  'features/pitfalls',
  'features/development',
  'features/delivery',
  'features/review',
  'addons/mcp',
  'addons/acp',
  'addons/remote',
  'addons/threads',
  'addons/router',
  'app',
  'reports',
  'hosts',
];

const FEATURE = '^src/(features|addons)/[^/]+/';
/** Matches these parts of any feature. A part is a file or a folder. */
const parts = (...names) => `${FEATURE}(${names.join('|')})(/|\\.ts$)`;
const folders = (names) => names.map((name) => `^src/${name}/`);

const SCHEMA = parts('schema');
const PURE = [...folders(['lib', 'core', 'app', 'reports']), parts('schema', 'model', 'view')];
const EDITOR = ['^src/hosts/vscode/', parts('vscode')];
const ENTRY_POINTS = ['^src/hosts/cli/main\\.ts$', '^src/hosts/vscode/extension\\.ts$'];
/** The parts that build on a host's shared code. The router is a host's client too. */
const HOSTED = [parts('cli', 'vscode', 'client'), '^src/addons/router/run/'];
/** The only files of platform/ that the extension and its client import. None of them writes a mission. */
const READ_ONLY_PLATFORM = [
  '^src/platform/store/(layout|journal-reader|line-reader|lock-holder|private-socket)\\.ts$',
  '^src/platform/workspace/(repository|own-path|commands/shells|snapshots/snapshot-reader)\\.ts$',
];

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const orderRules = ORDER.slice(0, -1).flatMap((folder, index) => {
  const from = { path: `^src/${folder}/` };
  const later = folders(ORDER.slice(index + 1));
  const [app, reports, hosts] = folders(['app', 'reports', 'hosts']);
  return [
    rule('folders-import-in-order', from, { path: later, pathNot: [SCHEMA, app, reports, hosts] }),
    rule('only-hosted-parts-import-hosts', { ...from, pathNot: HOSTED }, { path: hosts }),
  ];
});

module.exports = {
  forbidden: [
    ...orderRules,
    rule('every-file-is-in-a-listed-folder', { path: '^src/', pathNot: folders(ORDER) }, {}),
    rule(
      'every-file-of-a-feature-is-in-a-part',
      { path: FEATURE, pathNot: parts('schema', 'model', 'view', 'run', 'client', 'cli', 'vscode') },
      {},
    ),
    rule('no-index-files', { path: '^src/' }, { path: '^src/.*/index\\.ts$' }),
    rule('no-cycles', {}, { circular: true }),
    rule('nothing-imports-an-entry-point', {}, { path: ENTRY_POINTS }),
    rule('source-imports-no-test-or-example', { path: '^src/' }, { path: ['^(examples|test)/', '^src/.*/test/'] }),

    rule(
      'a-schema-imports-only-plain-types',
      { path: SCHEMA },
      { path: '^src/', pathNot: [SCHEMA, ...folders(['lib', 'core'])] },
    ),
    rule(
      'a-schema-does-not-reach-the-mission',
      { path: SCHEMA },
      { path: '^src/core/(mission|events)\\.ts$', reachable: true },
    ),
    rule('lib-knows-no-mission', { path: '^src/lib/' }, { path: '^src/', pathNot: '^src/lib/' }),

    rule('pure-code-imports-only-pure-code', { path: PURE }, { path: '^src/', pathNot: PURE }),
    rule('pure-code-does-no-io', { path: PURE }, { dependencyTypes: ['core'] }),
    rule(
      'pure-code-does-not-import-app',
      { path: PURE, pathNot: folders(['app', 'reports']) },
      { path: folders(['app', 'reports']) },
    ),
    rule('app-does-not-import-reports', { path: '^src/app/' }, { path: '^src/reports/' }),

    rule('only-the-editor-imports-vscode', { pathNot: EDITOR }, { path: ['^vscode$', '@types/vscode/', ...EDITOR] }),
    rule(
      'the-editor-runs-no-mission',
      { path: EDITOR },
      {
        path: [
          parts('run', 'cli'),
          '^src/(engine|platform/models|hosts/(cli|runner))/',
          'node_modules/(openai|@anthropic-ai)/',
        ],
        reachable: true,
      },
    ),
    rule(
      'the-editor-only-reads-the-store',
      { path: [...EDITOR, '^src/hosts/client/', parts('client')] },
      { path: '^src/platform/', pathNot: READ_ONLY_PLATFORM },
    ),
    rule(
      'the-dashboard-imports-only-types',
      { path: '^webview-ui/' },
      { path: '^(src|examples|test)/', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '^src/.*/test/'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
