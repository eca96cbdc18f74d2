import type { Outcome } from '../../../core/owner-command';
import { exactGlob } from '../../../core/scope';
import type { AnswerHandlers } from '../../../engine/answer-handler';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { openOutOfScopePaths } from '../../scope/model/fence/policy';
import { allow, revert } from '../../scope/run/commands';
import type { NumberedObjection } from '../schema/questions';

export const VALIDATION_ANSWERS = {
  objections: {
    approve: (session, { failures }, { item }) =>
      answer(session, failures, item ?? failures.map((each) => each.item), []),
    reject: (session, { failures }, { item, accept = [], text }) =>
      answer(session, failures, accept, item ?? failures.map((each) => each.item), text),
  },
} satisfies AnswerHandlers;

async function answer(
  session: Session,
  failures: NumberedObjection[],
  accepted: number[],
  rejected: number[],
  refusal?: string,
): Promise<Outcome> {
  const refused = rejected.filter((item) => !accepted.includes(item));
  const among = (items: number[]): NumberedObjection[] => failures.filter(({ item }) => items.includes(item));
  const straysAmong = (items: number[]): string[] =>
    openOutOfScopePaths(session.mission).filter((path) =>
      among(items).some(({ kind, subject }) => kind === 'scope' && subject === path),
    );
  const [kept, reverted] = [straysAmong(accepted), straysAmong(refused)];
  const revertReply = reverted.length > 0 ? (await revert(session, reverted)).text : undefined;
  if (kept.length > 0) allow(session, kept.map(exactGlob));
  session.record({ type: 'objections_answered', refusal, items: { accepted, refused } });

  const sentence = (verb: string, some: NumberedObjection[]): string[] =>
    some.length > 0
      ? [
          `${verb}: ${someOf(
            some.map(({ item, subject }) => `${item} (${subject})`),
            10,
          )}.`,
        ]
      : [];
  const said = [
    ...sentence('Accepted', among(accepted)),
    ...sentence(
      'Sent back to Development',
      among(refused).filter(({ kind }) => kind !== 'scope'),
    ),
    ...(revertReply ? [revertReply] : []),
    ...sentence('Still open', session.mission.validation.objections?.failures ?? []),
  ];
  return { text: said.join(' ') };
}
