import * as vscode from 'vscode';
import * as z from 'zod';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import type { Repository } from '../../../platform/workspace/repository';
import { type Service, SERVICES } from '../schema/channel-settings';

const Stored = z.object({ version: z.literal(1), variables: z.record(z.string(), z.string()) });

export const SERVICE_NAMES: Record<Service, string> = {
  github: 'GitHub',
  slack: 'Slack',
  feishu: 'Feishu',
  webhook: 'Webhook',
};

export const ALL_SERVICES = Object.keys(SERVICES) as Service[];

/**
 * Each repository's channel secrets, in SecretStorage. A service's secrets are stored with their endpoint, and override
 * all of its environment variables, so that a token from one source is never sent to an endpoint from the other.
 */
export class ChannelSecrets {
  constructor(private readonly storage: vscode.SecretStorage) {}

  /** Returns the stored variables of all services, to pass to a router. */
  async variables(repository: Repository): Promise<Record<string, string>> {
    const each = await Promise.all(ALL_SERVICES.map((service) => this.of(repository, service)));
    return Object.fromEntries(each.flatMap((variables) => Object.entries(variables ?? {})));
  }

  async of(repository: Repository, service: Service): Promise<Record<string, string> | undefined> {
    const stored = await this.storage.get(nameOf(repository, service));
    return stored === undefined ? undefined : Stored.parse(JSON.parse(stored)).variables;
  }

  async forget(repository: Repository, service: Service): Promise<void> {
    await this.storage.delete(nameOf(repository, service));
  }

  /**
   * Asks for a service's variables and stores them. Returns false, and changes nothing, if the owner cancels. After a
   * `refusal` of the login, it says that first, and leaves the optional variables as they are.
   */
  async ask(repository: Repository, service: Service, refusal?: string): Promise<boolean> {
    const { required, optional, endpoint } = SERVICES[service];
    const names = [...required, ...(refusal === undefined ? optional : []), endpoint];
    const old = await this.of(repository, service);
    const variables: Record<string, string> = { ...Object.fromEntries(optional.map((name) => [name, ''])), ...old };
    for (const [index, name] of names.entries()) {
      const isRequired = index < required.length;
      const value = await vscode.window.showInputBox({
        title: `${SERVICE_NAMES[service]} (${index + 1}/${names.length}): ${name}`,
        prompt: [index === 0 && refusal && plain(refusal, 300), promptFor(service, name === endpoint, isRequired)]
          .filter(Boolean)
          .join(' '),
        value: old?.[name],
        password: name !== endpoint,
        ignoreFocusOut: true,
        validateInput(typed) {
          if (!typed.trim()) return isRequired ? vscode.l10n.t('This is needed.') : undefined;
          const isAddress = /^https?:\/\//i.test(typed.trim()) && URL.canParse(typed);
          return name === endpoint && !isAddress
            ? vscode.l10n.t('Give an address that begins with https://.')
            : undefined;
        },
      });
      if (value === undefined) return false;
      variables[name] = value.trim();
    }
    await this.storage.store(nameOf(repository, service), JSON.stringify({ version: 1, variables }));
    return true;
  }
}

function promptFor(service: Service, isEndpoint: boolean, isRequired: boolean): string {
  if (isRequired) return vscode.l10n.t("It is kept in the editor's secret storage, for this repository only.");
  if (!isEndpoint) return vscode.l10n.t('Leave it empty unless you have set up a webhook.');
  if (service === 'webhook') return vscode.l10n.t('Where replies are posted. Leave it empty for nowhere.');
  return vscode.l10n.t('The secrets go only to this address. Leave it empty for {0} itself.', SERVICE_NAMES[service]);
}

function nameOf({ commonDir }: Repository, service: Service): string {
  return `channel ${service} ${commonDir}`;
}
