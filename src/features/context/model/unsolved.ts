import { type Evidence, succeeded } from '../../../core/evidence';
import type { Slice } from '../../../core/mission';

const LOOKUP =
  /^(cd \S+ && )?(e?grep|rg|ls|cat|head|tail|find|which|type|command -v|diff|git (grep|diff|log|show))\b[^;&\n]*$/;

/** Returns the slice's latest command that failed and has not passed since. Lookups, such as grep, do not count. */
export function unsolvedError({ commands }: Slice): Evidence | undefined {
  const latest = new Map(commands.map((each) => [each.command, each]));
  const unsolved = commands.filter((each) => !succeeded(each) && !each.stopped && latest.get(each.command) === each);
  return unsolved.findLast(({ command }) => !LOOKUP.test(command));
}
