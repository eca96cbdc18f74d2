import { readFile } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import { describeEnding, describeFailure } from '../../../core/evidence';
import { describeDuration } from '../../../core/figures';
import { featuresOf, type Mission, type Slice } from '../../../core/mission';
import { assertionStatus } from '../../../core/status';
import { contextPage, resultSection } from '../../../features/context/view';
import { assertionEvidence, type CitedEvidence, describeProof } from '../../../features/validation/view/proof-words';
import { pages, statusFile } from '../../../reports/mission-files';
import type { MissionView } from '../../client/mission-view';
import type { Detail } from './detail';

type Block = string | false | undefined;

/** Renders a detail's document, followed by the output of the evidence that it cites. */
export async function detailText(view: MissionView, { kind, id, text, evidence = [] }: Detail): Promise<string> {
  const { mission } = view;
  if (kind === 'patch')
    return readFile(view.evidenceFile(id, 'patch'), 'utf8').catch(
      () => `${vscode.l10n.t('The stored patch is gone.')}\n`,
    );
  const blocks = {
    assertion: () => assertionBlocks(mission, id),
    feature: () => featureBlocks(mission, id),
    page: () => [new Map([...pages(mission, view.history), statusFile(mission)]).get(id)],
    context: () => [contextCheckPage(mission, id)],
    text: () => [text],
  }[kind]();
  const cited =
    kind === 'assertion'
      ? assertionEvidence(mission, id, vscode.l10n.t)
      : evidence.flatMap((each) => mission.evidence.get(each) ?? []).map((each) => ({ evidence: each }));
  const outputs = await Promise.all(cited.map((each) => evidenceBlock(view, each)));
  return `${[...blocks, ...outputs].filter(Boolean).join('\n\n') || vscode.l10n.t('The mission has no {0}.', id)}\n`;
}

function contextCheckPage(mission: Mission, id: string): string {
  const result = mission.context.results[Number(id) - 1];
  return result ? vscode.l10n.t('# The three questions\n\n{0}', resultSection(result)) : contextPage(mission);
}

function assertionBlocks(mission: Mission, id: string): Block[] {
  const assertion = mission.plan.contract.assertions.find((each) => each.id === id);
  if (!assertion) return [];
  const result = mission.validation.results.get(id);
  const status = vscode.l10n.t(assertionStatus(mission, id));
  const milestone = result?.validation.milestone;
  return [
    `${id}: ${assertion.title}`,
    assertion.description,
    facts({
      [vscode.l10n.t('Status')]: !result
        ? status
        : milestone
          ? vscode.l10n.t('{0}, at milestone {1}', status, milestone)
          : vscode.l10n.t('{0}, at the gate', status),
      [vscode.l10n.t('Proof')]: describeProof(mission, id, vscode.l10n.t),
      [vscode.l10n.t('Reason')]: mission.validation.waivers.get(id) ?? result?.reason,
      [vscode.l10n.t('Check')]:
        assertion.check ?? vscode.l10n.t('none, so Acceptance judges it and must cite evidence'),
      [vscode.l10n.t('Feature')]: featuresOf(mission).find(({ fulfills }) => fulfills.includes(id))?.id,
    }),
    !result && vscode.l10n.t('There is no evidence yet. It is gathered when the milestone is validated.'),
  ];
}

function featureBlocks(mission: Mission, id: string): Block[] {
  const feature = featuresOf(mission).find((each) => each.id === id);
  if (!feature) return [];
  return [
    `${id}: ${feature.description}`,
    facts({
      [vscode.l10n.t('Status')]: vscode.l10n.t(feature.status.replace('_', ' ')),
      [vscode.l10n.t('Waits')]: mission.patrol.parked.get(id),
      [vscode.l10n.t('Milestone')]: feature.milestone,
      [vscode.l10n.t('After')]: feature.dependsOn.join(', '),
      [vscode.l10n.t('Fulfils')]: feature.fulfills.join(', '),
    }),
    listed(vscode.l10n.t('Expected behaviour'), feature.expectedBehavior),
    listed(vscode.l10n.t('To verify'), feature.verificationSteps),
    listed(vscode.l10n.t('To fix'), (mission.fixes.get(id) ?? []).map(describeFailure)),
    ...mission.slices.filter((slice) => slice.feature === id).flatMap(sliceBlocks),
  ];
}

function sliceBlocks({ id, handoff, touched, refusals, commands }: Slice): Block[] {
  return [
    heading(vscode.l10n.t('Slice {0}: {1}', id, handoff ? vscode.l10n.t(handoff.outcome) : vscode.l10n.t('under way'))),
    handoff?.summary && vscode.l10n.t('Development said: {0}', handoff.summary),
    listed(
      vscode.l10n.t('Changed'),
      handoff?.changes.map(({ path, kind }) => `${path} (${vscode.l10n.t(kind)})`) ?? [...touched],
    ),
    listed(
      vscode.l10n.t('Handoffs were refused for'),
      refusals.flatMap(({ failures }) => failures.map(describeFailure)),
    ),
    listed(
      vscode.l10n.t('Last commands'),
      commands.slice(-10).map((each) => `${each.command} ${describeEnding(each, vscode.l10n.t)} (${each.id})`),
    ),
  ];
}

async function evidenceBlock(view: MissionView, { evidence, label }: CitedEvidence): Promise<Block> {
  const { id } = evidence;
  const read = (kind: 'txt' | 'patch'): Promise<string | undefined> =>
    readFile(view.evidenceFile(id, kind), 'utf8').catch(() => undefined);
  const [output = vscode.l10n.t('(The stored output is gone.)'), patch] = await Promise.all([
    read('txt'),
    read('patch'),
  ]);
  const title = vscode.l10n.t(
    'Evidence {0}: {1}, {2}',
    id,
    describeEnding(evidence, vscode.l10n.t),
    describeDuration(evidence.seconds, vscode.l10n.t),
  );
  return [
    heading(label ? `${label} ─ ${title}` : title),
    `$ ${evidence.command}\n${stripVTControlCharacters(output).trimEnd() || vscode.l10n.t('(It printed nothing.)')}`,
    ...(patch ? [heading(vscode.l10n.t('What was reverted after it')), patch] : []),
  ].join('\n\n');
}

function facts(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .flatMap(([name, value]) => (value ? [`${`${name}:`.padEnd(11)}${value}`] : []))
    .join('\n');
}

function listed(title: string, items: string[]): Block {
  return items.length > 0 && [`${title}:`, ...items.map((item) => `  - ${item}`)].join('\n');
}

function heading(title: string): string {
  return `── ${title} `.padEnd(72, '─');
}
