import type { Answer, ScriptedRequest } from './script';

/** Which of the runner's two compaction messages this request is to answer, if either. */
export function upkeepOf({ messages }: ScriptedRequest): 'consolidate' | 'questions' | undefined {
  const asked = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  if (/^CRITERIA:/m.test(asked)) return 'questions';
  return /^CONSOLIDATE\b/m.test(asked) ? 'consolidate' : undefined;
}

/** The three answers, read off the context as an attentive model would. */
export function answersIn({ messages }: ScriptedRequest): Record<'criteria' | 'next' | 'fact', string> {
  const told = messages.flatMap(({ role, text }) => (role === 'user' ? text : [])).join('\n\n');
  const last = (pattern: RegExp): string | undefined => [...told.matchAll(pattern)].at(-1)?.[1];
  const noted = messages.flatMap(({ calls }) =>
    calls.flatMap(({ name, args }) => (name === 'note' ? (args as Noted) : [])),
  );
  const remarks = [...told.matchAll(/^## The owner's (?:review of .*|latest corrections)\n((?:- .*\n?)+)/gm)];
  const corrections = [
    ...remarks.flatMap(([, list = '']) => list.match(/(?<=^- ).*/gm) ?? []),
    ...(told.match(/(?<=^The owner decided: .* is rejected: ).*/gm) ?? []),
  ].map((text) => text.replace(/^\S+:[\d-]+(?: \(.*?\))?: /, ''));
  const facts =
    last(/^FACT: the (owner's|noted|mission's)/gm) === "owner's"
      ? [...new Set(corrections)]
      : [
          ...[...told.matchAll(/^(?:- Fact|Message from the owner: A fact for the notes): (.*)/gm)].map(
            ([, text = '']) => text,
          ),
          ...noted.flatMap(({ kind, text }) => (kind === 'fact' ? text : [])),
        ];
  const cue = last(/^FACT: (?:the (?:noted fact|owner's correction) about "(.*)"|the mission's goal)/gm)
    ?.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const fit = (fact: string): number => cue?.filter((word) => fact.toLowerCase().includes(word)).length ?? 0;
  const best = Math.max(...facts.map(fit));
  return {
    criteria:
      last(/done criteria\n((?:- .*\n?)+)/g)
        ?.trim()
        .replace(/^- /, '')
        .replaceAll('\n- ', '; ') ?? 'none',
    next: last(/^- (?:Under way|Next): (.*)|^- No feature is left/gm) ?? 'none',
    fact: cue
      ? facts.filter((fact) => fit(fact) === best).join(' ')
      : (last(/## Goal\n(.*)/g) ?? '').replace(/^#+ /, ''),
  };
}

export function threeLines({ criteria, next, fact }: ReturnType<typeof answersIn>): Answer {
  return { text: `CRITERIA: ${criteria}\nNEXT: ${next}\nFACT: ${fact}` };
}

interface Noted {
  kind: string;
  text: string;
}
