import type { Commands, Folder } from './folder';

export async function detectGo(folder: Folder): Promise<Commands> {
  if (!folder.has('go.mod') || !folder.files.some((path) => path.endsWith('.go'))) return {};
  const isConfigured = folder.has('.golangci.yml', '.golangci.yaml', '.golangci.toml');
  const hasLinter = isConfigured && (await folder.succeeds('command -v golangci-lint'));
  return {
    install: 'go mod download',
    test: 'go test ./...',
    lint: hasLinter ? 'golangci-lint run' : 'go vet ./...',
    // Without `-o`, building a module with one program leaves its binary in the work tree.
    build: 'go build -o /dev/null ./...',
  };
}

export async function detectRust(folder: Folder): Promise<Commands> {
  const manifest = folder.has('Cargo.toml') ? await folder.text('Cargo.toml') : '';
  if (!/^\[(package|workspace)\]/m.test(manifest)) return {};
  const all = /^\[workspace\]/m.test(manifest) ? ' --workspace' : '';
  const usesClippy = folder.has('clippy.toml', '.clippy.toml') || /lints\.clippy\]/.test(manifest);
  return {
    install: 'cargo fetch',
    test: `cargo test${all}`,
    lint: usesClippy ? `cargo clippy${all}` : undefined,
    build: `cargo build${all}`,
  };
}

export async function detectMaven(folder: Folder): Promise<Commands> {
  const pom = folder.has('pom.xml') ? await folder.text('pom.xml') : '';
  if (!pom.includes('<project')) return {};
  // The wrapper runs through `sh`, because it is often committed without its executable bit.
  const maven = folder.has('mvnw') && folder.has('.mvn/wrapper/maven-wrapper.properties') ? 'sh mvnw -B' : 'mvn -B';
  return {
    test: `${maven} test`,
    lint: pom.includes('maven-checkstyle-plugin') ? `${maven} checkstyle:check` : undefined,
    build: `${maven} -DskipTests package`,
  };
}
