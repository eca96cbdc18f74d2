import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig, triggersIn } from '../../../app/config';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { modelNames, servedModel } from '../../../core/models/settings';
import { DEFAULT_OPTIONS, type Options } from '../../../core/options';
import { refuseProblems } from '../../../features/planning/model/files/read-plan';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import { UserError } from '../../../lib/user-error';
import { lookUpModel } from '../../../platform/models/catalogue/look-up';
import type { Repository } from '../../../platform/workspace/repository';
import { intersectScopes } from '../model/limits';
import type { Triggers } from '../model/trigger-config';
import type { ServeRequest } from '../schema/command';

export interface Configuration {
  triggers: Triggers;
  options: Options;
}

/** Reads the router's configuration. Throws if it is invalid, or has no `triggers:` section. */
export function readConfiguration({ root }: Repository): Configuration {
  const name = AGENT_FOLDER.config;
  const path = join(root, name);
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats && (!stats.isFile() || stats.size > MAX_FILE_BYTES)) {
    throw new UserError(`${name} must be a file of at most ${MAX_FILE_BYTES >> 20} MiB.`);
  }
  const file = { name, bytes: stats ? readFileSync(path) : new Uint8Array() };
  const { options, problems } = readConfig(file);
  refuseProblems(problems);
  const triggers = triggersIn(file);
  if (triggers) return { triggers, options: { ...DEFAULT_OPTIONS, ...options } };
  throw new UserError(
    `The router is off. To turn it on with the Inbox alone, add to ${name}: triggers: { inbox: true }`,
  );
}

/** Throws if the configuration cannot work with the options, scope and models that the router is started with. */
export function checkConfiguration({ triggers, options }: Configuration, request: ServeRequest): void {
  for (const { scope, name } of triggers.rules) intersectScopes(request.scope, scope, name);
  const ahead = triggers.rules.find(({ isAhead }) => isAhead);
  if (ahead && !request.options.yes) {
    throw new UserError(
      `The rule "${ahead.name}" acts ahead, in silence, so nobody can approve its plans. Serve with --yes.`,
    );
  }
  if (triggers.pullRequests && !triggers.channels.github) {
    throw new UserError(`"pullRequests" needs "github" with a repository, under triggers in ${AGENT_FOLDER.config}.`);
  }
  const { settings } = request;
  const unpriced = [...modelNames(settings), settings.router].find(
    (name) => name && !Object.hasOwn(options.prices, name) && !lookUpModel(servedModel(settings, name)).price,
  );
  if (triggers.budget.cost !== undefined && unpriced) {
    throw new UserError(
      `A budget of cost needs a price, and "${unpriced}" has none. Add it under prices in ${AGENT_FOLDER.config}.`,
    );
  }
}
