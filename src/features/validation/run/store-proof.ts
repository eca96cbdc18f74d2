import { homedir } from 'node:os';
import { unlessOffline } from '../../../addons/remote/schema/machine';
import { targetCommit } from '../../../addons/threads/schema/state';
import type { StepContext } from '../../../engine/step-context';
import { saveStatement } from '../../../platform/store/evidence-files';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { maskOf } from '../../../platform/workspace/secrets';
import { proofStatement } from '../../proof/model/proof-file';
import type { Proof } from '../../proof/schema/proof';
import { repeatableProof, withoutLocalPaths } from '../model/mission-statement';

/**
 * Stores the gate's experiments as an in-toto statement, from which proof.json is written if the gate passes. That must
 * come before the journal has their result, so that no crash leaves a done mission without it.
 */
export async function storeProof(context: StepContext, validation: string, proof: Proof): Promise<void> {
  const { mission, store, workspace, home, provider, host } = context.session;
  const trees = treesOf(home);
  const baseline = await trees.withoutEnvironments(proof.split.trees.baseline);
  const final = await trees.withoutEnvironments(proof.split.trees.final);
  const started = targetCommit(mission.threads) ?? mission.validation.baseline?.commit;
  // A mission that 0.1.0 began has no record of its commit.
  const commit = started === undefined ? await treesOf(workspace).headCommit() : started;
  // The owner may have rewritten the history since. The proof then stands, although `verify` will need `--base`.
  const uncommitted = await trees.uncommitted(commit, baseline).catch(unlessOffline<string[]>([]));
  const changed = new Set(proof.split.changed);
  const base = {
    commit,
    mission: mission.id,
    asPresent: uncommitted.filter((path) => !changed.has(path)),
    unrecorded: uncommitted.filter((path) => changed.has(path)),
  };
  const statement = proofStatement(repeatableProof(proof, base.unrecorded), base, { baseline, final });

  const [maskKeys, maskLines] = [maskOf(host.secrets), await context.secretLines()];
  const folders = { roots: [mission.place?.root, provider.repository.root], home: homedir() };
  const clean = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutLocalPaths(maskLines(maskKeys(value)), folders) : value;
  saveStatement(store, validation, JSON.stringify(statement, clean));
}
