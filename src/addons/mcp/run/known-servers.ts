import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { namedFile } from '../../../features/planning/run/plan-input';
import { decodeText } from '../../../lib/decode-text';
import { readJson } from '../../../lib/json';
import { type Problem, readSource, type SourceFile } from '../../../lib/source-file';
import { messageOf, UserError } from '../../../lib/user-error';
import { readYaml } from '../../../lib/yaml';
import { settingsFolder } from '../../../platform/workspace/commands/sandbox-settings';
import {
  describeServer,
  expand,
  readEnvFile,
  type ServerDefinition,
  serversIn,
  type Variables,
} from '../model/mcp-servers';

export interface KnownServer {
  name: string;
  source: string;
  /** True if the server is from the owner's own file, so that choosing it needs no further consent. */
  isOwn: boolean;
  definition: ServerDefinition;
  /** The variables in the server's `envFile`. */
  envFileVariables: Record<string, string>;
  /** A hash of the definition and the `envFile`. */
  digest: string;
  description: string[];
  obstacle?: string;
}

export function ownServersFile(): string {
  return join(settingsFolder(), 'mcp.yaml');
}

/** Reads all definitions, and starts nothing. The owner's win a name clash, so a repository cannot impersonate one. */
export function knownServers(root: string): { servers: KnownServer[]; problems: Problem[] } {
  const own = ownServersFile();
  const files = [
    { source: 'your own mcp.yaml', path: own, read: readYaml, isOwn: !own.startsWith(resolve(root) + sep) },
    { source: AGENT_FOLDER.config, path: join(root, AGENT_FOLDER.config), read: readYaml, isOwn: false },
    { source: '.vscode/mcp.json', path: join(root, '.vscode/mcp.json'), read: readJson, isOwn: false },
  ];
  const servers: KnownServer[] = [];
  const problems: Problem[] = [];
  for (const { source, path, read, isOwn } of files.filter(({ path }) => existsSync(path))) {
    const found = readSource(plainFile(path), (text, report) => serversIn(read(text, report), report));
    problems.push(...found.problems);
    for (const definition of found.value ?? []) {
      const { name } = definition;
      if (servers.some((each) => each.name === name)) continue;
      const { envFileVariables, obstacle } = envFileOf(definition, root);
      const digest = createHash('sha256')
        .update(JSON.stringify([isOwn, definition, envFileVariables]))
        .digest('hex')
        .slice(0, 32);
      const description = describeServer(definition, Object.keys(envFileVariables), isOwn);
      servers.push({ name, source, isOwn, definition, envFileVariables, digest, description, obstacle });
    }
  }
  return { servers, problems };
}

export function variablesFor(root: string): Variables {
  const folder = { workspaceFolder: root, workspaceRoot: root, workspaceFolderBasename: basename(root) };
  return { named: { ...folder, userHome: homedir(), pathSeparator: sep, '/': sep }, env: process.env };
}

function envFileOf(
  { envFile, obstacle }: ServerDefinition,
  root: string,
): Pick<KnownServer, 'envFileVariables' | 'obstacle'> {
  if (envFile === undefined || obstacle) return { envFileVariables: {}, obstacle };
  try {
    return {
      envFileVariables: readEnvFile(decodeText(plainFile(resolve(root, expand(envFile, variablesFor(root)))).bytes)),
    };
  } catch (error) {
    return { envFileVariables: {}, obstacle: `Its envFile cannot be read: ${JSON.stringify(messageOf(error))}` };
  }
}

/** Refuses a pipe, because reading it could block for ever. */
function plainFile(path: string): SourceFile {
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO()) throw new UserError(`${path} is a pipe, not a file.`);
  return namedFile(path);
}
