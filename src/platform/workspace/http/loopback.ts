import { UserError } from '../../../lib/user-error';

/** A server on `localhost` may listen on either of these addresses. */
export const LOOPBACK_ADDRESSES = ['127.0.0.1', '::1'];

/** Parses a URL, and throws unless it is an http or https URL of this machine. */
export function loopbackUrl(written: string, base?: string): URL {
  const url = URL.canParse(written, base) ? new URL(written, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError(`${written} is not an http or https URL. Write it in full, such as http://localhost:3000/.`);
  }
  if (!isLoopback(url.href)) {
    throw new UserError(`${url.host} cannot be reached from here. Use localhost, 127.0.0.1 or [::1].`);
  }
  return url;
}

/** Only the usual spellings need checking, because the URL parser normalizes others, such as `0x7f.1`. */
export function isLoopback(written: string): boolean {
  if (!URL.canParse(written)) return false;
  const { protocol, hostname } = new URL(written);
  return /^https?:$/.test(protocol) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
