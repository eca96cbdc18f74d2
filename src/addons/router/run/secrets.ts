import type { Environment } from '../../../core/models/settings';
import { CHANNEL_VARIABLES, SECRET_VARIABLES } from '../schema/channel-settings';

/** A shorter value could occur in an unrelated variable by chance. */
const MIN_SECRET = 8;

/**
 * Removes the channels' variables from `environment`, and any other variable that contains one of their secrets, so
 * that no runner inherits them. Returns the channels' variables. Those in `given` are included, and take precedence.
 */
export function extractChannelVariables(
  environment: Environment,
  given: Record<string, string> = {},
): Record<string, string> {
  const secrets = SECRET_VARIABLES.flatMap((name) => [given[name], environment[name]])
    .map((value) => value?.trim() ?? '')
    .filter((value) => value.length >= MIN_SECRET);
  const withdrawn: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(environment)) {
    const isChannels = CHANNEL_VARIABLES.includes(name.toUpperCase());
    if (isChannels) withdrawn[name.toUpperCase()] = value;
    if (isChannels || secrets.some((secret) => value.includes(secret))) Reflect.deleteProperty(environment, name);
  }
  return { ...withdrawn, ...given };
}
