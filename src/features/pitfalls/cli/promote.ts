import { refuseBadScope } from '../../../core/scope';
import { hostWith, ownersRepository } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { canAsk, confirm } from '../../../hosts/cli/prompt';
import { plainWorkspace } from '../../../hosts/runner/launch';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { checkOf } from '../model/rule-files';
import { exampleOf, promote, type Promotion } from '../run/promotion';
import { type Findings, refuseSlowPattern, tryOnExample } from '../run/try-check';
import { type Check, describeCheck, type Pitfall } from '../schema/pitfall';
import { changeProject, pitfallIn, projectLedger } from './project-ledger';

export interface PromoteFlags extends Json {
  as?: Promotion['as'];
  name?: string;
  pattern?: string;
  command?: string;
  path?: string[];
  force?: boolean;
  dryRun?: boolean;
}

export async function promotePitfall(id: string, flags: PromoteFlags): Promise<number> {
  const repository = await ownersRepository();
  const pitfall = pitfallIn(projectLedger(repository), id);
  const how = promotionOf(pitfall, flags);
  const check = how.as === 'check' ? how.check : undefined;
  const say = flags.json ? (): void => undefined : print;
  const end = (code: number, more: { path?: string; trial?: Findings | null; refusal?: string }): number => {
    if (flags.json) printJson({ id: pitfall.id, as: how.as, check, ...more });
    else if (more.refusal) tell(more.refusal);
    return code;
  };
  if (check) say(`The check: ${describeCheck(check)}`);
  if (check?.kind === 'command' && flags.command === undefined && !(await isAgreed(flags))) {
    const refusal = 'A model proposed this command, and it has not been run. If you agree, give it with --command.';
    return end(EXIT.waiting, { refusal });
  }
  const trial = check && (await findingsOf(repository, pitfall, check));
  if (trial !== undefined) say(describeFindings(trial));
  if (trial && (!trial.mistake || trial.fix) && !flags.force) {
    const refusal = 'A check must catch the mistake and pass its fix. Give another, or use --force.';
    return end(EXIT.notDone, { trial, refusal });
  }
  if (flags.dryRun) return end(EXIT.success, { trial });
  const path = await changeProject(repository, (open, home) => promote(open, home, pitfallIn(open.ledger, id), how));
  say(`${pitfall.id} is a rule now, in ${path}.`);
  return end(EXIT.success, { path, trial });
}

/** Decides what to promote to. Without `--as`: a skill if named, a check if one is given or proposed, else guidance. */
function promotionOf({ id, check: proposed }: Pitfall, flags: PromoteFlags): Promotion {
  const { pattern, command, name } = flags;
  const isCheckGiven = (pattern ?? command ?? flags.path) !== undefined;
  const as = flags.as ?? (name !== undefined ? 'skill' : isCheckGiven || proposed ? 'check' : 'guidance');
  if (name !== undefined && as !== 'skill') throw new UserError('--name is for a skill.');
  if (isCheckGiven && as !== 'check') throw new UserError('--pattern, --command and --path are for a check.');
  if (as !== 'check') return { as, name };
  const given = (pattern ?? command) === undefined ? proposed : checkOf({ pattern, command, paths: [] });
  if (!given) throw new UserError(`A check for ${id} needs a --pattern or a --command.`);
  const paths = refuseBadScope({ allow: flags.path ?? given.paths, forbid: [] }).allow;
  return { as, check: { kind: given.kind, text: given.text, paths } };
}

async function isAgreed({ json }: Json): Promise<boolean> {
  return !json && canAsk() && (await confirm('A model proposed this command. Run it?'));
}

/** Runs the check on the stored mistake and its fix. Returns null if no example is stored. */
async function findingsOf(repository: Repository, pitfall: Pitfall, check: Check): Promise<Findings | null> {
  if (check.kind === 'pattern') refuseSlowPattern(check);
  const example = exampleOf(repository, pitfall);
  const { secrets } = hostWith(undefined);
  return example ? tryOnExample({ repository, home: plainWorkspace(repository), secrets }, check, example) : null;
}

function describeFindings(trial: Findings | null): string {
  if (!trial) return 'No example of the mistake is stored, so the check has not been tried.';
  return [
    trial.mistake ? `It catches the original mistake: ${trial.mistake}` : 'It does not catch the original mistake.',
    trial.fix ? `It does not pass the fix: ${trial.fix}` : 'It passes the fix.',
  ].join('\n');
}
