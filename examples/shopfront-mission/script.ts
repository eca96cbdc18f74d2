import type { Script } from '../scripted-model/script';
import { acceptance } from './script/acceptance';
import { behaviour } from './script/behaviour';
import { development } from './script/development';
import { master } from './script/master';

/** Plays all three roles. Each reply follows from the request alone, so a restart or a fresh conversation is fine. */
export const shopfrontScript: Script = (request) => {
  if (request.tools.includes('propose')) return master(request);
  if (request.tools.includes('handoff')) return development(request);
  if (request.tools.includes('http')) return behaviour(request);
  if (request.tools.includes('verdict')) return acceptance(request);
  return { text: 'This is a scripted model. It only plays the Shopfront mission.' };
};
