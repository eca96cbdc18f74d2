import { writeFile } from 'node:fs/promises';
import { withheldLines } from '../../../core/withheld-text';
import { readHost } from '../../../core/hosts';
import { currentFolder, hostWith } from '../../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import { canAsk, confirm } from '../../../hosts/cli/prompt';
import { untilSignalled } from '../../../hosts/cli/signals';
import { excerpt } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { openCheckout } from '../../../platform/workspace/checkout/open-checkout';
import { openTrees, type Trees } from '../../../platform/workspace/checkout/trees';
import { listWithheld } from '../../../platform/workspace/credentials/withhold';
import { knownHosts } from '../../../platform/workspace/network/package-sources';
import { findRepository, type Repository } from '../../../platform/workspace/repository';
import { isMissing } from '../model/judge-command';
import { proofStatement, writeProofFile } from '../model/proof-file';
import { whyVoid } from '../model/void-commands';
import { commandFiles } from '../run/command-files';
import type { RunLog } from '../run/experiments';
import { ignoredToCopy } from '../run/ignored-to-copy';
import { prove } from '../run/prove';
import type { Proof } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import type { VerifyResult } from '../schema/verify-result';
import { EXPERIMENT_NAMES, failureOutputs, planLines, verifyReport } from '../view';
import { type VerifyFlags, verifyInput, type VerifyInput } from './verify-input';

const MAX_OUTPUT_LENGTH = 3000;

export async function verify(flags: VerifyFlags): Promise<number> {
  const repository = await findRepository(currentFolder());
  if (!repository) throw new UserError(`${currentFolder()} is not in a git repository, so it has no branch to verify.`);
  const signal = untilSignalled(new Error('Interrupted. Nothing was verified.'));
  const trees = await openTrees(repository);
  try {
    const reading = verifyInput(repository, trees, flags);
    const finding = flags.sandbox === 'off' ? [] : knownHosts(repository.root);
    const [input, known] = await Promise.all([reading, finding]).finally(() => reading);
    const hosts = [...new Set([...(flags.allowHost ?? []).map(readHost), ...known.map(({ host }) => host)])];
    const proof = await askAndProve({ repository, trees, input, flags }, hosts, signal);
    const result = resultOf(proof, { ...input, notes: [...input.notes, ...(await voidNotes(proof, trees))] });
    if (flags.json) printJson(result);
    else {
      for (const output of failureOutputs(result)) tell(`\n${output}`);
      tell('');
      print(verifyReport(result));
    }
    if (flags.save !== undefined)
      await save(
        flags.save,
        writeProofFile(proofStatement(proof, { commit: input.base.commit, ...input.uncommitted })),
      );
    return result.holds ? EXIT.success : EXIT.notDone;
  } finally {
    await trees.close();
  }
}

async function askAndProve(
  { repository, trees, input, flags }: { repository: Repository; trees: Trees; input: VerifyInput; flags: VerifyFlags },
  hosts: string[],
  signal: AbortSignal,
): Promise<Proof> {
  const { base, present, plan, origin } = input;
  const checkout = await openCheckout(repository, {
    hosts,
    snapshotDir: trees.snapshotDir,
    base: base.tree,
    copy: await ignoredToCopy(repository, base.commit),
    install: plan.install === undefined ? undefined : { command: plan.install, timeoutSeconds: plan.timeoutSeconds },
    secrets: hostWith(undefined).secrets,
    sandbox: flags.sandbox,
    allowWrite: flags.allowWrite,
    allowSecrets: flags.allowSecret,
    onWait: (pid) => tell(`Waiting for another proof of this repository, in process ${pid}.`),
    signal,
  });
  try {
    const { sandbox } = checkout;
    if (input.matchesProof === false) tell(`These are not the files that ${flags.proof} records.`);
    tell([`Commands ${origin} (base: ${base.name}):`, ...planLines(plan)].join('\n'));
    tell(
      'name' in sandbox
        ? `They run in a clean checkout, in the sandbox (${sandbox.name}).`
        : `They run in a clean checkout, with no sandbox, so they can do whatever you can. ${sandbox.missing}`,
    );
    withheldLines(listWithheld(repository, flags.allowSecret ?? []), 'name' in sandbox).forEach(tell);
    if ('name' in sandbox && hosts.length > 0) tell(`Besides this machine, they can reach: ${hosts.join(', ')}`);
    if (canAsk() && !flags.yes && !(await confirm('Run them?'))) throw new Error('Nothing was run.');
    return await prove(
      { from: base.tree, to: present, plan, trees, checkout, log: PROGRESS, findsRedTests: true },
      signal,
    );
  } finally {
    await checkout.close();
  }
}

async function voidNotes({ plan, split, runs }: Proof, trees: Trees): Promise<string[]> {
  const { final } = split.trees;
  const read = await commandFiles(plan, trees, final);
  return plan.commands.flatMap((each) => {
    const run = runs.find(({ tree, command, cwd }) => tree === final && command === each.command && cwd === each.cwd);
    return (run && whyVoid(each, run.result, read)) ?? [];
  });
}

const PROGRESS: RunLog = {
  onSwitch: (experiment) => tell(EXPERIMENT_NAMES[experiment]),
  record(_experiment, { command, attempt }, execute) {
    tell(`  $ ${command}${attempt > 0 ? '   (again)' : ''}`);
    return execute();
  },
};

function resultOf(
  { verdict, split, observations }: Proof,
  { base, present, matchesProof, warnings, notes, notRepeatable = [], omitted = [] }: VerifyInput,
): VerifyResult {
  // What shows a mission's change may be just the assertions that cannot be repeated here.
  const isShownElsewhere = notRepeatable.length > 0 && split.changed.length > 0;
  // A mission replaces a detected command that cannot run. That is no fault of the change if it cannot on the base either.
  const useless = observations.commands.flatMap(({ command, results: { baseline, final } }) =>
    omitted.includes(command.name) && cannotRun(baseline) && cannotRun(final) ? command : [],
  );
  const isUseless = (name: string | undefined): boolean => useless.some((command) => command.name === name);
  const problems = verdict.problems.filter(({ kind, command }) =>
    kind === 'nothing_shown'
      ? !isShownElsewhere
      : !(isUseless(command) && (kind === 'tests_unusable' || kind === 'command_failed')),
  );
  const shortened = (output: string): string =>
    excerpt(output, MAX_OUTPUT_LENGTH, (characters) => `[${characters} characters left out]`);
  return {
    ...verdict,
    holds: problems.length === 0,
    problems: problems.map((problem) => ({ ...problem, output: problem.output && shortened(problem.output) })),
    commands: verdict.commands.filter(({ name }) => !isUseless(name)),
    notes: [
      ...notes,
      ...useless.map(({ command }) => `\`${command}\` cannot be used, on the base or now, so it checked nothing.`),
      ...verdict.notes,
    ],
    base: { commit: base.commit, name: base.name },
    tree: present,
    changedFiles: split.changed.length,
    testFiles: split.tests,
    matchesProof,
    warnings,
  };
}

function cannotRun(run: TestRun | undefined): boolean {
  return run !== undefined && (run.problem !== undefined || isMissing(run));
}

async function save(file: string, text: string): Promise<void> {
  await writeFile(file, text).catch((error: unknown) => {
    throw new UserError(`The proof could not be written to ${file}: ${messageOf(error)}`);
  });
}
