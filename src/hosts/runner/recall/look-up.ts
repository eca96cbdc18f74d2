import { describeEnding } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import type { Parts } from '../../../engine/tools/stored-text';
import type { Records } from '../../../engine/tools/tool-context';
import { didYouMean } from '../../../lib/suggestion';
import { oneLine } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { describeMission, missionLine, recordsOf, sourceOf } from '../../../reports/records';
import { archiveOf, type Sources } from './archive';
import { recallArrival, recallRouted } from './threads';

/**
 * Describing a mission means reading its whole journal, so only this many are described. Older ones are listed by id.
 */
const DESCRIBED_MISSIONS = 20;

export function recordsFor(context: StepContext): Records {
  const archive = archiveOf(context);
  return {
    lookUp: (id, signal) => lookUp(id, { mission: context.session.mission, archive }, signal),
    masked: async (text) => (await context.secretLines())(text),
  };
}

/** Returns the text of the record with this id. `MISSION/S3` names a record of another mission. */
function lookUp(written: string, context: Sources, signal: AbortSignal): Parts {
  const { mission, archive } = context;
  const id = written.trim();
  if (/^missions\/?$/i.test(id) && !recordsOf(mission).has(id)) return [listMissions(context)];
  const routed = recordsOf(mission).has(id)
    ? undefined
    : (recallArrival(mission, id, context, signal) ?? recallRouted(id, context));
  if (routed) return routed;
  const [name = '', ...inside] = id.replace(/^missions\//, '').split('/');
  const missions = archive.missions();
  if (missions.includes(name)) {
    const other = name === mission.id ? mission : archive.mission(name);
    const hint = other === mission ? '' : ` Recall these ids as ${name}/ID.`;
    const found = inside.join('')
      ? inMission(other, inside.join('/'), context, signal, hint)
      : [`${describeMission(other)}\n${hint.trim()}`];
    return found ?? refuse(other, inside.join('/'), []);
  }
  // "MISSION/E1" with a mistyped mission must not return this mission's E1.
  const found =
    inside.length > 0 && !recordsOf(mission).has(id) ? undefined : inMission(mission, id, context, signal, '');
  return found ?? refuse(mission, name, missions);
}

function inMission(
  mission: Mission,
  written: string,
  { archive }: Sources,
  signal: AbortSignal,
  hint: string,
): Parts | undefined {
  const records = recordsOf(mission);
  // Models also write "e12" and "[evidence E12]".
  const upper = written.toUpperCase();
  const id = [written, upper].find((id) => records.has(id)) ?? /\b(?:[ESFV]|PF|SP)\d+\b/.exec(upper)?.[0] ?? written;
  if (/^E\d+$/.test(id)) {
    const [evidence, output] = [mission.evidence.get(id), archive.output(mission.id, id, signal)];
    const heading = evidence
      ? `$ ${oneLine(evidence.command, 900)}\nIt ${describeEnding(evidence)}.${sourceOf(mission, id)}${hint}\n`
      : `${id} has no result: it is still running, or was interrupted.\nIts output so far:\n`;
    if (evidence || output) return headed(heading, output ?? ['(The stored output is gone.)']);
  }
  const record = records.get(id)?.() ?? (/^(?:PF|SP)\d+$/.test(id) ? archive.pitfall(id) : undefined);
  return record === undefined ? undefined : [`${record}\n${hint.trim()}`];
}

async function* headed(heading: string, output: Parts): AsyncGenerator<string> {
  yield heading;
  yield* output;
}

function listMissions({ mission, archive }: Sources): string {
  const others = archive
    .missions()
    .filter((id) => id !== mission.id)
    .reverse();
  const described = others.slice(0, DESCRIBED_MISSIONS).map((id) => {
    try {
      return missionLine(archive.mission(id));
    } catch (error) {
      return `${id}: cannot be read. ${messageOf(error)}`;
    }
  });
  const opening =
    others.length > 0 ? 'The others, newest first. Recall one by its id.' : 'The repository has no other.';
  return [`This mission is ${mission.id}. ${opening}`, ...described, ...others.slice(DESCRIBED_MISSIONS)].join('\n');
}

function refuse(mission: Mission, id: string, missions: string[]): never {
  const {
    slices,
    jobs: { commandsStarted },
    review: { findings },
    validation: { history: validations },
  } = mission;
  const counts = { E: commandsStarted, S: slices.length, F: findings.length, V: validations.length };
  const ranges = Object.entries(counts).flatMap(([letter, count]) =>
    count > 0 ? `${letter}1${count > 1 ? ` to ${letter}${count}` : ''}, ` : [],
  );
  const near = /^[a-z]{1,2}\d+$/i.test(id) ? '' : didYouMean(id, [...recordsOf(mission).keys(), ...missions]);
  throw new UserError(
    `Nothing is stored as "${oneLine(id, 80)}".${near} There are ${ranges.join('')}features and assertions by their ids, and "missions".`,
  );
}
