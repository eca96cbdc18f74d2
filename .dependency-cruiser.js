// The layers of docs/architecture.md: each folder of src/, and what it may import besides itself.
const layers = {
  domain: [],
  formats: ['domain/'],
  store: ['domain/'],
  workspace: ['domain/'],
  models: ['domain/'],
  agent: ['domain/', 'models/model.ts'],
  tools: ['domain/', 'formats/', 'agent/', 'workspace/'],
  roles: ['domain/', 'formats/', 'agent/', 'tools/'],
  runner: ['domain/', 'formats/', 'store/', 'workspace/', 'models/', 'agent/', 'tools/', 'roles/'],
  client: [
    'domain/',
    'formats/',
    'store/(layout|journal-reader|line-reader|router-reader|lock-holder|private-socket).ts',
    'workspace/repository.ts',
    'workspace/snapshots/snapshot-reader.ts',
  ],
  router: ['domain/', 'formats/', 'store/', 'models/', 'agent/', 'client/'],
  cli: ['(?!editor/)'],
  editor: ['client/', 'domain/', 'formats/'],
};

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, allowed]) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: '^(src|examples|test)/', pathNot: [`${layer}/`, ...allowed].map((path) => `^src/${path}`) },
    })),
    {
      name: 'every-file-is-in-a-layer',
      severity: 'error',
      from: { path: '^src/', pathNot: `^src/(${Object.keys(layers).join('|')})/` },
      to: {},
    },
    {
      name: 'the-dashboard-imports-only-types',
      severity: 'error',
      from: { path: '^webview-ui/' },
      to: { path: '^(src|examples|test)/', dependencyTypesNot: ['type-only'] },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'pure-layers-do-no-io',
      severity: 'error',
      from: { path: '^src/(domain|formats)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-the-editor-sees-vscode',
      severity: 'error',
      from: { pathNot: '^src/editor/' },
      to: { path: '^vscode$|@types/vscode/' },
    },
    {
      name: 'no-model-sdk-in-the-extension',
      severity: 'error',
      from: { path: '^src/editor/' },
      to: { path: 'node_modules/(openai|@anthropic-ai)/', reachable: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
