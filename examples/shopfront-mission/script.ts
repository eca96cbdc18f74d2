import type { Script } from '../scripted-model/script';
import { answersIn, threeLines, upkeepOf } from '../scripted-model/upkeep';
import { acceptance } from './script/acceptance';
import { behaviour } from './script/behaviour';
import { consolidate, development } from './script/development';
import { master } from './script/master';

/** Plays all three roles. Each reply follows from the request alone, so a restart or a fresh conversation is fine. */
export const shopfrontScript: Script = (request) => {
  const upkeep = upkeepOf(request);
  if (upkeep) return upkeep === 'questions' ? threeLines(answersIn(request)) : consolidate();
  if (request.tools.includes('propose')) return master(request);
  if (request.tools.includes('handoff')) return development(request);
  if (request.tools.includes('http')) return behaviour(request);
  if (request.tools.includes('verdict')) return acceptance(request);
  return { text: 'This is a scripted model. It only plays the Shopfront mission.' };
};
