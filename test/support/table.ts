import { setUp } from './missions';
import { needs } from './skips';

const AT_ONCE = 4;

/**
 * One test for each row, which is a mission run with `--yes` and one fix round. `given` gives the arguments of `setUp`
 * and any more `flags`, and `needs` those of the function of that name.
 * A few missions run at once, and all of them have ended before the first of their tests does,
 * since the scripted models are closed after each test.
 */
export function missionTable(rows, check) {
  const outcomes = new Map();
  for (const row of rows) {
    it(row.name, async function () {
      if (row.needs) needs(this, ...row.needs);
      this.timeout(240_000);
      if (!outcomes.has(row)) {
        const batch = rows
          .slice(rows.indexOf(row))
          .filter((each) => !each.needs || each.needs[1])
          .slice(0, AT_ONCE);
        for (const each of batch) outcomes.set(each, play(each));
        await Promise.allSettled(batch.map((each) => outcomes.get(each)));
      }
      await check(row, await outcomes.get(row));
    });
  }
}

async function play({ given }) {
  const { flags = [], ...setting } = await given();
  const mission = await setUp(setting);
  return { mission, result: await mission.run('--yes', '--max-fix-rounds', '1', ...flags) };
}
