import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tls from 'node:tls';

// VS Code applies its network settings by patching Node's modules inside the extension host. A process that the
// extension starts gets none of that, so these functions turn the settings into environment variables.

/** The user's settings under `http`. They come from a file that people edit, so they may have any type. */
export type HttpSettings = Partial<Record<'proxy' | 'noProxy' | 'proxyAuthorization' | 'proxySupport', unknown>>;

/** Where Linux distributions keep the certificates that they trust. */
const BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/ca-bundle.pem'];

/** Returns the proxy variables. As in VS Code, a setting overrides the variable that `inherited` has for it. */
export function proxyVariables(settings: HttpSettings, inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (settings.proxySupport === 'off') return {};
  const proxy = typeof settings.proxy === 'string' ? withLogin(settings.proxy.trim(), settings.proxyAuthorization) : '';
  const named = [settings.noProxy].flat().filter((host) => typeof host === 'string' && host.trim() !== '');
  if (!proxy && named.length === 0) return {};
  const exceptions = named.length > 0 ? named : [inherited.no_proxy || inherited.NO_PROXY || []].flat();
  // The mission's commands inherit these, and most tools would otherwise ask the proxy for a local service.
  const direct = [...exceptions, 'localhost', '127.0.0.1', '::1'].join(',');
  return {
    ...(proxy && { HTTPS_PROXY: proxy, https_proxy: proxy, HTTP_PROXY: proxy, http_proxy: proxy }),
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** Puts the user and password of a `Basic` authorization into the proxy's address. */
function withLogin(proxy: string, authorization: unknown): string {
  const encoded = typeof authorization === 'string' ? /^Basic +(\S+)/i.exec(authorization.trim())?.[1] : undefined;
  const url = URL.canParse(proxy) ? new URL(proxy) : undefined;
  if (!encoded || !url || url.username) return proxy;
  const [user = '', ...password] = Buffer.from(encoded, 'base64').toString().split(':');
  url.username = encodeURIComponent(user);
  url.password = encodeURIComponent(password.join(':'));
  return url.href;
}

/** Returns the certificates that the system trusts, in PEM. Before Node 22.15, it finds them only on Linux. */
export function systemCertificates(): string {
  const { getCACertificates } = tls as { getCACertificates?: (kind: 'system') => string[] };
  try {
    return getCACertificates?.('system').join('\n') || textOf(BUNDLES.find((file) => existsSync(file)));
  } catch {
    return '';
  }
}

/** Returns the variable that makes Node trust these certificates, as well as those that `inherited` names. */
export function certificateVariables(pem: string, folder: string, inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!pem) return {};
  const all = `${textOf(inherited.NODE_EXTRA_CA_CERTS)}\n${pem}\n`;
  // The name depends on the content, since a running mission's commands go on reading an earlier file.
  const file = join(folder, `${createHash('sha256').update(all).digest('hex').slice(0, 16)}.pem`);
  try {
    if (textOf(file) !== all) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.${process.pid}`, all);
      renameSync(`${file}.${process.pid}`, file);
    }
    return { NODE_EXTRA_CA_CERTS: file };
  } catch {
    // Most missions need no further certificate, and one that does is told so when it connects.
    return {};
  }
}

function textOf(file = ''): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
