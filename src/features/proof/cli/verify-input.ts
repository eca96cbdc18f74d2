import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { DEFAULT_OPTIONS } from '../../../core/options';
import type { Assertion } from '../../../core/plan';
import { refuseBadScope } from '../../../core/scope';
import type { Snapshot } from '../../../core/snapshot';
import { plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Trees } from '../../../platform/workspace/checkout/trees';
import { pathIn } from '../../../platform/workspace/files/paths';
import type { Repository } from '../../../platform/workspace/repository';
import { readPlanFiles } from '../../planning/model/files/plan-files';
import { refuseProblems } from '../../planning/model/files/read-plan';
import { type Terms, termsOf } from '../../planning/model/files/terms';
import { namedFile } from '../../planning/run/plan-input';
import { proofPlan } from '../model/plan';
import { type NotRepeatable, readProofFile, type RecordedProof } from '../model/proof-file';
import { type Base, commitsBefore, findBase } from '../run/base-revision';
import { runOnceEach } from '../run/command-files';
import { pinCommands, type PinnedProject, projectIn } from '../run/pin-commands';
import { recordedBase } from '../run/recorded-base';
import { COMMAND_KINDS, type ProofPlan } from '../schema/proof';

export interface VerifyFlags {
  base?: string;
  contract?: string;
  proof?: string;
  save?: string;
  services?: string;
  mayChange?: string[];
  testPath?: string[];
  allowHost?: string[];
  sandbox: 'auto' | 'off' | 'required';
  allowWrite?: string[];
  allowSecret?: string[];
  yes?: boolean;
  json?: boolean;
}

export interface VerifyInput {
  base: Base & { tree: Snapshot };
  present: Snapshot;
  plan: ProofPlan;
  /** Where the commands came from, in words that complete "Commands ...". */
  origin: string;
  matchesProof?: boolean;
  /** What a mission's proof file says of its start besides the commit, and of the assertions that it does not check. */
  uncommitted?: Omit<RecordedProof['base'], 'commit' | 'tree'>;
  notRepeatable?: NotRepeatable[];
  /** The names of the base's commands that run although the proof file leaves them out. */
  omitted?: string[];
  warnings?: string[];
  notes: string[];
}

/** Works out what to verify. A flag comes before what a proof file records, and that before what the base has. */
export async function verifyInput(repository: Repository, trees: Trees, flags: VerifyFlags): Promise<VerifyInput> {
  const recorded = flags.proof === undefined ? undefined : readProofFile(namedFile(resolve(flags.proof)));
  const contract = flags.contract === undefined ? undefined : contractIn(flags.contract);
  const given = flags.services === undefined ? undefined : projectIn(namedFile(resolve(flags.services)));
  const proofFiles = [flags.proof, flags.save].flatMap((file) => (file === undefined ? [] : pathOf(repository, file)));
  if (flags.save !== undefined) refuseToOverwrite(repository, flags.save);

  const recordedStart = flags.base === undefined ? recorded?.base : undefined;
  const base = recordedStart
    ? await recordedBase(repository, trees, recordedStart)
    : await findBase(repository, flags.base).then(async (found) => ({
        ...found,
        ...(await trees.ofRevision(found.commit)),
        warnings: [],
      }));
  // A proof file cannot be part of the tree that it records.
  const present = await trees.withPaths(await trees.present(), base.tree, proofFiles);

  const pinned: PinnedProject = given
    ? { project: given, origin: `from ${flags.services}` }
    : await pinCommands({ repository, trees, base, present });
  const terms = {
    timeoutSeconds: DEFAULT_OPTIONS.checkSeconds,
    testPaths: [...(recorded?.plan.testPaths ?? []), ...(contract?.testPaths ?? []), ...(flags.testPath ?? [])],
    testsMayChange: [
      ...(recorded?.plan.testsMayChange ?? []),
      ...(contract?.testsMayChange ?? []),
      ...(flags.mayChange ?? []),
    ],
  };
  const whole = proofPlan(pinned.project, contract?.assertions ?? [], terms, pinned.detected);
  const checked =
    contract || !recorded
      ? whole
      : { ...whole, assertions: recorded.plan.assertions, services: recorded.plan.services };
  const own = await runOnceEach(checked, trees, base.tree, present);
  refuseBadScope({ allow: own.testPaths, forbid: [] });
  const notes = projectNotes({ ...pinned, isEdited: pinned.isEdited && !recorded }, whole);
  if (!recorded) return { base, present, plan: own, origin: pinned.origin, notes };

  const install = given ? own.install : (recorded.plan.install ?? own.install);
  const omitted = given ? [] : omittedCommands(recorded.plan, own);
  const commands = given
    ? own.commands
    : COMMAND_KINDS.flatMap((kind) => [...omitted, ...recorded.plan.commands].filter((each) => each.kind === kind));
  const hasAdded = omitted.length > 0;
  const plan = { ...own, install, commands, excludedTests: recorded.plan.excludedTests };
  return {
    base,
    present,
    plan,
    origin: `from ${flags.services ?? flags.proof}${hasAdded ? `, and those ${pinned.origin}` : ''}`,
    matchesProof: recorded.tree === present && recorded.base.tree === base.tree,
    uncommitted: recordedStart && {
      mission: recordedStart.mission,
      asPresent: recordedStart.asPresent,
      unrecorded: recordedStart.unrecorded,
    },
    notRepeatable: recorded.notRepeatable,
    omitted: omitted.map(({ name }) => name),
    warnings: [...base.warnings, ...(await proofWarnings(repository, recorded, base))],
    notes: hasAdded
      ? [
          ...notes,
          "The base's commands that the proof file leaves out ran too. To run only certain ones, pass --services.",
        ]
      : notes,
  };
}

function contractIn(file: string): { assertions: Assertion[] } & Terms {
  const { contract = { text: '', assertions: [] }, problems } = readPlanFiles({ contract: namedFile(resolve(file)) });
  refuseProblems(problems);
  return { ...contract, ...termsOf({ goal: { text: '' }, contract }) };
}

/** Returns the file's path in the repository, if it lies there. */
function pathOf({ root }: Repository, file: string): string[] {
  let folder: string;
  try {
    folder = realpathSync(dirname(resolve(file)));
  } catch {
    throw new UserError(`The folder of ${file} does not exist.`);
  }
  const path = pathIn(root, join(folder, basename(file)), process.platform);
  return path ? [path] : [];
}

function projectNotes({ isEdited }: PinnedProject, { testPaths }: ProofPlan): string[] {
  return [
    isEdited && `${AGENT_FOLDER.services} is not as in the base, and was not used. To use it, name it with --services.`,
    testPaths.length > 0 && `Also counted as tests: ${testPaths.join(', ')}.`,
  ].filter((note) => typeof note === 'string');
}

/** Whoever wrote a proof file chose its commands, so those of the base that they left out run too. */
function omittedCommands(recorded: ProofPlan, own: ProofPlan): ProofPlan['commands'] {
  const omitted = own.commands.filter(
    ({ kind, command, cwd }) =>
      !recorded.commands.some((each) => each.kind === kind && each.command === command && each.cwd === cwd),
  );
  return omitted.map((command) => ({ ...command, name: `${command.name} of the base` }));
}

/** Names the choices of a proof file that can hide a broken change, and that only its reader can judge. */
async function proofWarnings(
  repository: Repository,
  { plan: { testPaths, testsMayChange, excludedTests = [] }, notRepeatable }: RecordedProof,
  base: Base,
): Promise<string[]> {
  const skipped = base.commit === null ? 0 : await commitsBefore(repository, base.commit);
  const [observed, waived] = ['observed', 'waived'].map((reason) =>
    notRepeatable
      .filter(({ why }) => why === reason)
      .map(({ id }) => id)
      .join(', '),
  );
  return [
    observed !== '' && `Not repeated, because a model observed it and there is no check to run: ${observed}.`,
    waived !== '' && `Not repeated, because the mission's owner waived it: ${waived}.`,
    skipped > 0 &&
      `The base is not on the default branch, so ${plural(skipped, 'earlier commit')} went unverified. To choose another, pass --base.`,
    testPaths.length > 0 &&
      `The proof file counts ${testPaths.join(', ')} as tests, so the old tests did not try changes there.`,
    testsMayChange.length > 0 && `The proof file lets these tests change: ${testsMayChange.join(', ')}.`,
    excludedTests.length > 0 &&
      `The proof file lets checks pass although these tests fail: ${excludedTests.join(', ')}.`,
  ].filter((warning) => typeof warning === 'string');
}

/** Refuses, before anything runs, to save a proof over anything but another proof. */
function refuseToOverwrite(repository: Repository, file: string): void {
  // A branch could have put a link there, to any file of the owner's.
  if (pathOf(repository, file).length > 0 && lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new UserError(`${file} is a symbolic link. Save the proof under another name.`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || (!stats.isDirectory() && stats.size === 0)) return;
  try {
    readProofFile(namedFile(resolve(file)));
  } catch {
    throw new UserError(`${file} exists and is not a proof. Remove it, or save the proof under another name.`);
  }
}
