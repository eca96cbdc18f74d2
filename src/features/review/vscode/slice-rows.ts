import * as vscode from 'vscode';
import { openReview } from '../../../core/calibration';
import { COMMAND } from '../../../core/editor-command-ids';
import { openFindings } from '../../../core/findings';
import { activeSlices, type Mission, type Slice } from '../../../core/mission';
import { SLICE_OUTCOMES } from '../../../core/slices';
import type { Action } from '../../../hosts/vscode/ui/actions';
import { COLOUR, type Look, opensDetail, type Row } from '../../../hosts/vscode/views/row';
import { plural } from '../../../lib/text';
import type { LineComment } from '../schema/review';

const MAX_SLICE_ROWS = 100;

/**
 * Returns the Slices row, with the latest slice first. The tree redraws all its rows for each new slice, so the number
 * is capped and older slices are reached through a quick pick.
 */
export function sliceRows(mission: Mission): Row[] {
  if (mission.slices.length === 0) return [];
  const children = mission.slices
    .slice(-MAX_SLICE_ROWS)
    .map((slice) => sliceRow(mission, slice))
    .reverse();
  const earlier = mission.slices.length - children.length;
  if (earlier > 0) {
    const click = { command: COMMAND.reviewSlice, args: [] };
    children.push({
      id: 'earlier slices',
      label: plural(earlier, 'earlier slice', vscode.l10n.t),
      look: { icon: 'ellipsis' },
      click,
    });
  }
  const tooltip = vscode.l10n.t('Click a slice to read its diff and comment on it.');
  return [{ id: 'slices', label: vscode.l10n.t('Slices'), tooltip, look: { icon: 'layers' }, children }];
}

export function findingRows(mission: Mission): Row[] {
  const children = openFindings(mission).map(({ kind, text, path, line, evidence }, index): Row => {
    const place = [path, line].filter(Boolean).join(':');
    const whole = [
      place
        ? vscode.l10n.t('Acceptance: {0} in {1}', vscode.l10n.t(kind), place)
        : vscode.l10n.t('Acceptance: {0}', vscode.l10n.t(kind)),
      text,
    ].join('\n\n');
    return {
      id: `finding ${index}`,
      label: text,
      description: place,
      tooltip: whole,
      look: { icon: 'comment', colour: COLOUR.asks },
      click: opensDetail({ kind: 'text', id: vscode.l10n.t('Finding'), text: whole, evidence }),
    };
  });
  return children.length > 0
    ? [{ id: 'findings', label: vscode.l10n.t('Findings'), look: { icon: 'search' }, children }]
    : [];
}

/** Returns a Send action for each slice that has draft comments but awaits no review, so that none is forgotten. */
export function unsentActions(mission: Mission, drafts: (LineComment & { slice: string })[]): Action[] {
  return activeSlices(mission).flatMap((slice) => {
    const count = drafts.filter((draft) => draft.slice === slice.id).length;
    if (count === 0 || isWaiting(mission, slice)) return [];
    const title =
      count === 1
        ? vscode.l10n.t('Send 1 Comment on {0}…', slice.id)
        : vscode.l10n.t('Send {0} Comments on {1}…', count, slice.id);
    return [{ title, icon: 'send', command: COMMAND.requestChanges, args: [{ mission: mission.id, slice: slice.id }] }];
  });
}

export function describeSlice(mission: Mission, slice: Slice): string {
  const files = plural(slice.handoff?.changes.length ?? slice.touched.size, 'file', vscode.l10n.t);
  return [files, stateOf(mission, slice)[0]].filter(Boolean).join(', ');
}

function sliceRow(mission: Mission, slice: Slice): Row {
  const { id, feature, handoff, undone } = slice;
  const description = describeSlice(mission, slice);
  return {
    id: `slice ${id}`,
    label: `${id} ${feature}`,
    description,
    tooltip: [`${id}, ${feature}: ${description}`, handoff?.summary].filter(Boolean).join('\n\n'),
    look: stateOf(mission, slice)[1],
    click: undone
      ? opensDetail({ kind: 'feature', id: feature })
      : { command: COMMAND.reviewSlice, args: [{ mission: mission.id, slice: id }] },
    context: undone ? 'slice-undone' : handoff ? 'slice' : 'slice-open',
  };
}

function stateOf(mission: Mission, slice: Slice): [string, Look] {
  const { handoff, undone } = slice;
  const ruling = mission.review.history.findLast((review) => review.slice === slice.id)?.ruling;
  if (undone)
    return [
      ruling === 'reject' ? vscode.l10n.t('rejected') : vscode.l10n.t('undone'),
      { icon: 'discard', colour: COLOUR.faint },
    ];
  if (!handoff) return [vscode.l10n.t('under way'), { icon: 'edit', colour: COLOUR.link }];
  if (isWaiting(mission, slice)) return [vscode.l10n.t('waits for your review'), { icon: 'eye', colour: COLOUR.asks }];
  if (ruling === 'approve') return [vscode.l10n.t('approved'), { icon: 'check', colour: COLOUR.good }];
  if (ruling === 'revise') return [vscode.l10n.t('changes requested'), { icon: 'reply' }];
  return [handoff.outcome === 'done' ? '' : vscode.l10n.t(SLICE_OUTCOMES[handoff.outcome]), { icon: 'diff-multiple' }];
}

function isWaiting(mission: Mission, { id }: Slice): boolean {
  const review = openReview(mission);
  return review?.kind === 'review' && review.slice === id;
}
