const SECRET_WORD =
  /(^|_)(\w*(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE)|SECRETS|CREDENTIALS?|(API|ACCESS|PRIVATE|SECRET)_?KEYS?)(_|$)/;
const SECRET_ENDING = /(^|_)(PASS|PAT|AUTH|AUTH_IDENT|AUTH_CONFIG|AUTHORIZATION|JWT|COOKIE|CREDS)$|_(PWD|PSW|KEY)$/;
/** Bundler names the variable after the host that it logs in to. */
const SECRET_NAME =
  /^(BW_SESSION|OP_SESSION_\w+|SSHPASS|BUNDLE_(?!BUILD|LOCAL|MIRROR)\w+__(COM|ORG|NET|DEV|IO|INTERNAL))$/;
/** Ends the name of a setting that is about a secret, such as `TOKEN_TTL`. */
const SETTING_ENDING =
  /_(FILE|PATH|DIR|NAME|TYPE|KIND|MODE|METHOD|STORE|BACKEND|PROVIDERS?|HELPER|SOURCE|HEADER|PREFIX|ISSUER|AUDIENCE|ALGORITHM|TTL|EXPIRY|EXPIRES|EXPIRES_IN|EXPIRATION|LIFETIME|TIMEOUT|SECONDS|LENGTH|LIMIT|COUNT|BUDGET|ROUNDS|VERSION|REGION|ARN|USER|USERNAME)$/;
const PUBLIC_NAME =
  /(^|_)(PUBLIC|PUBLISHABLE)_|(^|_)(CACHE|PROJECT|PLAN|JOB|STEP|BUILD|BUILD_RESULT|GROUP|ISSUE|PARTITION|PRIMARY|SORT|ROUTING|SITE|GPG|STARSHIP_SESSION)_KEY$|^NPM_PACKAGE_/;

/** A switch, a small number, a path or an address is no secret, whatever its name. Base64 can begin with a slash. */
const ORDINARY_VALUE =
  /^(|true|false|yes|no|on|off|none|null|basic|bearer|\d{1,3}|(?![\w+/=]{40,}$)(\/|~\/|\.\.?\/|[a-z]:[\\/]).*|https?:\/\/\S*)$/i;

/** Each pattern's first group is a secret, whatever holds it. */
const SECRET_SHAPES = [
  /:\/\/([^\s/:@"']*:[^\s/"']+@)/dg,
  /\bhttps?:\/\/([\w-]{20,}@)/dg,
  /(?:password|pwd|accountkey|sharedaccesskey|token|secret|api_?key|[?&]sig)=(?!true|false|changeit|[/~])([^\s;&"']{4,})/dgi,
  /\bauthorization: *(?:bearer|basic|token) +([\w+/=.~-]+)/dgi,
  /(?<![\w/.-])((?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_live_|sk-|pypi-|dop_v1_|hvs\.|AIza)[\w-]{20,})/dg,
  /(?<![\w/.-])((?:npm|hf)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)/dg,
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks|\/bot\/v2\/hook)\/([\w/-]+)/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]{0,20000}?)(?:-----END|$)/dg,
];

/** How settings files hold a secret, besides `name = value`: Maven, NuGet, `.netrc` and Bundler. */
const FILE_SHAPES = [
  /<[\w.-]{0,100}(?:password|passphrase|token|secret)>([^<]+)</dgi,
  /(?:token|authorization|key)<\/name>\s*<value>([^<]+)</dgi,
  /<add\s+key="\w*(?:password|apikey)"\s+value="([^"]+)"/dgi,
  /<add\s+key="https?:[^"]*"\s+value="([\w+/=-]{20,})"/dgi,
  /(?:^|\s)password[ \t]+([^\s=:]\S*)/dg,
  /^BUNDLE_\w+__\w+: *"?([^\s"/:]+:[^\s"/]+|[\w-]{32,})"?$/dgm,
];
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?="([^"\n]*)"|'([^'\n]*)'|([^\s"';]+))/dg;
/** Text that stands for a secret which is kept elsewhere. */
const REFERENCE = /^\$|\$[{(]|`|^%\w+%$/;

/** The server in a connection string, or in a URL's query, where it overrides the URL's own. */
const NAMED_HOST = /(?:^|[\s;?&])(?:host|hostaddr|server|data source)=([^\s;&]+)/gi;
const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\])([:,]\d+)?$/i;

type Span = [start: number, end: number];

/** Whether an environment variable, or a setting in a file, looks like a secret by its name or its value. */
export function isSecret(name: string, value: string): boolean {
  return isSecretByName(name, value) || spansOf(SECRET_SHAPES, value).length > 0;
}

/** Whether all of a variable's secrets are the login to a server on this machine, such as the tests' database. */
export function isLocalLogin(name: string, env: NodeJS.ProcessEnv): boolean {
  const value = env[name] ?? '';
  // `DB_PASSWORD` goes with `DB_HOST`, and `PGPASSWORD` with `PGHOST`.
  const [, prefix] = /^(.+?)(?:PASSWORD|PASS|PWD)$/.exec(name) ?? [];
  if (isSecretByName(name, value)) return prefix !== undefined && LOCAL_HOST.test(env[`${prefix}HOST`] ?? '');
  const [, url] = /^[a-z][\w+:.-]*:\/\/(?:[^\s/?#]*@)?([^\s/?#@]+)(?:[/?][^\s@]*)?$/i.exec(value) ?? [];
  const hosts = [...(url?.split(',') ?? []), ...[...value.matchAll(NAMED_HOST)].map(([, host = '']) => host)];
  const isUnderstood = hosts.length > 0 && value.split('://').length === (url === undefined ? 1 : 2);
  return isUnderstood && hosts.every((host) => LOCAL_HOST.test(host));
}

/** Splits a variable's value into its secrets and the rest, which for a URL is the URL without its login. */
export function splitValue(name: string, value: string): { rest: string; secrets: string[] } {
  return isSecretByName(name, value) ? { rest: '', secrets: [value] } : split(value, spansOf(SECRET_SHAPES, value));
}

/** Splits a settings file into its secrets and the rest, which its tool can still parse. */
export function splitSettings(text: string): { rest: string; secrets: string[] } {
  const assigned = [...text.matchAll(ASSIGNMENT)].flatMap(({ 1: name = '', indices }): Span[] => {
    const span = indices?.slice(2).find(Boolean);
    const value = span ? text.slice(...span) : '';
    return span && !REFERENCE.test(value) && isSecretByName(name, value) ? [span] : [];
  });
  return split(text, [...assigned, ...spansOf([...SECRET_SHAPES, ...FILE_SHAPES], text)]);
}

function isSecretByName(name: string, value: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  if (SETTING_ENDING.test(words) || PUBLIC_NAME.test(words) || ORDINARY_VALUE.test(value)) return false;
  return [SECRET_WORD, SECRET_ENDING, SECRET_NAME].some((pattern) => pattern.test(words));
}

function spansOf(shapes: RegExp[], text: string): Span[] {
  return shapes
    .flatMap((shape) => [...text.matchAll(shape)])
    .flatMap(({ 1: secret = '', indices }): Span[] => (indices?.[1] && !REFERENCE.test(secret) ? [indices[1]] : []));
}

function split(text: string, spans: Span[]): { rest: string; secrets: string[] } {
  let [rest, at] = ['', 0];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    rest += text.slice(at, Math.max(at, start));
    at = Math.max(at, end);
  }
  // Of a URL's `user:password@`, the password is what a program may print on its own.
  const secrets = spans.map((span) => text.slice(...span).replace(/^(?:[^:]*:)?(.*)@$/, '$1'));
  return { rest: rest + text.slice(at), secrets: [...new Set(secrets)] };
}
