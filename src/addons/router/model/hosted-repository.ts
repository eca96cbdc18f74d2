/** A repository on a git host. `name` is `owner/name`. */
export interface HostedRepository {
  host: string;
  name: string;
}

const NAME = String.raw`\w[\w.-]*/(?!\.+$)[\w.-]+?`;
const REMOTE_URL = new RegExp(
  String.raw`^(?:\w+://(?:[^/]*@)?(\w[\w.-]*)(?::\d+)?/|(?:[^/@]+@)?(\w[\w.-]+):)(${NAME})(?:\.git)?/?$`,
);

/** Reads a remote's URL, in the form of HTTPS, SSH or scp. Returns undefined for anything else, such as a path. */
export function hostedAt(url: string): HostedRepository | undefined {
  const [, urlHost, scpHost, name] = REMOTE_URL.exec(url) ?? [];
  const host = (urlHost ?? scpHost)?.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, '');
  return host && name ? { host, name } : undefined;
}

export function isRepositoryName(text: string): boolean {
  return new RegExp(`^${NAME}$`).test(text);
}
