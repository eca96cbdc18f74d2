import { statusOf } from '../../app/status';
import { describeProgress } from '../../core/figures';
import type { Mission } from '../../core/mission';
import { showsNothingNew } from '../../features/validation/view/proof-words';
import { inline, page, section } from '../../lib/write-markdown';
import { changesText } from './changes';
import { detailSections } from './details';
import { leftItems, reviewItems, warningSections } from './reviewer-notes';
import { behaviourText, proofSummary, testingItems } from './testing';

/** Renders REPORT.md: the text of a pull request, with the mission's ids and records folded away below it. */
export function reportPage(mission: Mission): string {
  const details = detailSections(mission).map((text) => text.replace(/^## /, '### '));
  const folded = ['<details>\n<summary>Evidence and mission details</summary>', ...details, '</details>'];
  return `${reportBody(mission)}\n${folded.filter(Boolean).join('\n\n')}\n`;
}

/** Renders the part of the report that is not folded away. */
export function reportBody(mission: Mission): string {
  return page(
    inline(mission.plan.goal.title),
    verdict(mission),
    ...warningSections(mission),
    section('What changed', changesText(mission)),
    section('Behaviour', behaviourText(mission)),
    section('Testing', testingItems(mission)),
    section('What to look at', reviewItems(mission)),
    section('What is left', leftItems(mission)),
  );
}

function verdict(mission: Mission): string {
  if (!mission.proof) {
    const { status, reason } = statusOf(mission);
    return [`**Not done: ${status}.**`, inline(reason ?? ''), `${describeProgress(mission)}.`]
      .filter(Boolean)
      .join(' ');
  }
  const nothingNew = showsNothingNew(mission)
    ? ' **No new behaviour was shown:** every check also passes without this change.'
    : '';
  return `**Done.** ${proofSummary(mission, mission.proof)}${nothingNew}`;
}
