import { type Document, isMap, isNode, isScalar, isSeq, Scalar, visit, YAMLMap } from 'yaml';
import type { Project } from '../../../../core/plan';
import { plainName } from '../../../../lib/source-file';
import { UserError } from '../../../../lib/user-error';
import { parseYaml } from '../../../../lib/yaml';
import { COMMAND, commandName, HEALTHCHECK, START } from './project';

/**
 * Adds or updates commands and services in the text of a services.yaml, keeping its comments and other entries. Throws
 * if the text is not valid YAML, since rewriting it would lose content.
 */
export function addToServices(text: string, project: Project): string {
  const document = parseYaml(text, refuse)?.document;
  if (!document || Object.keys(project.commands).length + project.services.length === 0) return text;
  // A command such as 007 must not be written back as the number 7.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
  const root = asMap(document.contents);
  document.contents = root;
  for (const [name, command] of Object.entries(project.commands)) {
    const commands = mapIn(root, keyIn(root, ['commands']));
    const key = keysOf(commands).find((other) => commandName(other) === commandName(name)) ?? name;
    const described = commands.get(key);
    if (isMap(described)) set(document, described, keyIn(described, COMMAND), command);
    else set(document, commands, key, command);
  }
  for (const { name, start, healthcheck, port, dependsOn } of project.services) {
    const services = mapIn(root, keyIn(root, ['services']));
    if (typeof services.get(name) === 'string') services.delete(name);
    const service = mapIn(services, name);
    set(document, service, keyIn(service, START), start);
    set(document, service, keyIn(service, HEALTHCHECK), healthcheck);
    set(document, service, keyIn(service, ['port']), port);
    set(document, service, keyIn(service, ['depends_on']), dependsOn.length > 0 ? dependsOn : undefined);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: 'literal' });
}

function refuse(line: number | undefined, message: string): never {
  throw new UserError(`services.yaml:${line ?? 1}: ${message}`);
}

function set(document: Document, map: YAMLMap, key: string, value: string | number | string[] | undefined): void {
  if (value === undefined) map.delete(key);
  else if (map.get(key) !== value)
    map.set(key, withComments(document.createNode(value, { flow: true }), map.get(key, true)));
}

function mapIn(parent: YAMLMap, key: string): YAMLMap {
  const map = asMap(parent.get(key, true));
  parent.set(key, map);
  return map;
}

/** Returns `node` as a map that can be added to, converting an empty node or a list of items with a `name`. */
function asMap(node: unknown): YAMLMap {
  if (isMap(node)) return Object.assign(node, { flow: node.flow && node.items.length > 0 });
  const isNothing = !node || (isScalar(node) && node.value === null);
  if (!isNothing && !isSeq(node))
    refuse(undefined, 'Write each section and service as indented lines of "name: value".');
  const map = new YAMLMap();
  for (const item of isSeq(node) ? node.items : []) {
    if (!isMap(item)) refuse(undefined, 'Write each command and service as "name: ...".');
    const name = item.get(keyIn(item, ['name', 'id']));
    if (name === undefined) map.items.push(...item.items);
    else map.set(new Scalar(name), item);
  }
  const comments = isNode(node) ? [node.commentBefore, node.comment].filter(Boolean) : [];
  return Object.assign(map, { commentBefore: comments.join('\n') || undefined });
}

function withComments<T extends object>(node: T, old: unknown): T {
  return isNode(old) ? Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore }) : node;
}

/** Returns the key that the file already uses for one of `names`, or else the first name. */
function keyIn(map: YAMLMap, names: string[]): string {
  const spelt = names.flatMap((name) => keysOf(map).filter((key) => plainName(key) === plainName(name)));
  return spelt[0] ?? names[0] ?? '';
}

function keysOf(map: YAMLMap): string[] {
  return map.items.map(({ key }) => String(isScalar(key) ? key.value : key));
}
