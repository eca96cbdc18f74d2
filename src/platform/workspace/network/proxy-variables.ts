import { isIP } from 'node:net';
import { CONTAINERS, splitHost } from '../../../core/hosts';
import { textOrEmpty } from '../files/attempt';
import type { Address } from './sockets';
import { ownProxies, PROXY_VARIABLES, unbracketed } from './upstream';

const DIRECT = 'localhost,.localhost,127.0.0.1,::1,0.0.0.0';

/** Returns the variables that send a command's connections through the proxy at this address. */
export function proxyVariables({ host, port }: Address): NodeJS.ProcessEnv {
  const url = `http://${host}:${port}`;
  const names = [...PROXY_VARIABLES, 'npm_config_proxy', 'npm_config_https_proxy', 'CARGO_HTTP_PROXY'];
  const values = names.map((name): [string, string | undefined] => [name, /^all/i.test(name) ? undefined : url]);
  return { ...Object.fromEntries(values), no_proxy: DIRECT, NO_PROXY: DIRECT, npm_config_noproxy: DIRECT };
}

/** Returns the settings of the tools that ignore `proxyVariables`, added to those in `env`. */
export function toolSettings({ host, port }: Address, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const java = ['http', 'https']
    .map((scheme) => `-D${scheme}.proxyHost=${host} -D${scheme}.proxyPort=${port}`)
    .join(' ');
  const appended = (name: string, added: string): string => `${env[name] ?? ''} ${added}`.trim();
  return {
    MAVEN_OPTS: appended('MAVEN_OPTS', `${java} -Daether.connector.http.useSystemProperties=true`),
    GRADLE_OPTS: appended('GRADLE_OPTS', java),
    NODE_USE_ENV_PROXY: '1',
  };
}

/**
 * Whether a command on Linux needs the proxy. Without it, only a name that is looked up in DNS can be reached, at a
 * known port. The variables are otherwise left unset, since they break tests that mock an HTTP client.
 */
export function needsProxy(allowed: string[]): boolean {
  const entries = allowed.filter((host) => host !== CONTAINERS).map(splitHost);
  const listed = entries.length > 0 ? textOrEmpty('/etc/hosts').split(/\s+/) : [];
  return (
    ownProxies().length > 0 ||
    entries.some(({ name, port }) => port === undefined || isIP(unbracketed(name)) !== 0 || listed.includes(name))
  );
}
