import { MAKEFILES } from '../../../lib/makefile';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { commandSteps } from '../model/command-steps';
import { filesRunBy, joinPath } from '../model/split/command-words';
import type { ProofCommand } from '../schema/proof';

/**
 * Signs that a build may leave something outside the checkout: in a temporary or home folder, an image or a
 * database. The output of `dotnet` needs the packages that it has restored to the home folder.
 */
const REACHES_OUT =
  /tmp|\btemp\b|~\/|\bhome(dir)?\b|(^|[\s='"])\/(?!dev\/null|usr\/bin\/env|bin\/)\w+\/|\b(install|link|deploy|publish\w*|dotnet|docker|podman|migrat\w+|seed|db)\b/im;
/** Signs that a build runs scripts which are not read here, and so may do anything. */
const DELEGATES =
  /\b(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|concurrently)\b|\bmake\b.* -[Cf]|\$[({]MAKE\b|^(just|task) /m;
const WRITES_NOTHING = /^go (build|vet) (?!.*-o\b(?! \/dev\/null)).*\.\.\.$|\btsc\b.* --noEmit\b/;

/**
 * Judges what the builds leave behind, by their commands and the scripts that those run. Only what is inside the
 * checkout can be put back in place of another build.
 */
export async function effectsOfBuilds(
  checkout: Checkout,
  builds: Pick<ProofCommand, 'command' | 'cwd'>[],
): Promise<'none' | 'inside' | 'outside'> {
  const read = async (path: string): Promise<string | undefined> => (await checkout.readFiles(path))[0]?.text;
  let writesNothing = true;
  for (const { command, cwd = '' } of builds) {
    const path = joinPath(cwd, 'package.json');
    const manifest = await read(path);
    for (const { text, folder } of commandSteps(command, cwd, (wanted) => (wanted === path ? manifest : undefined))) {
      const makefile = /\bmake\b/.test(text) ? MAKEFILES.map((name) => joinPath(folder, name)) : [];
      // The wrappers of Maven and Gradle name the home folder, where they keep their downloads.
      const scripts = [...filesRunBy(text, folder), ...makefile].filter((each) => !/(^|\/)(mvnw|gradlew)$/.test(each));
      const texts = [text, ...(await Promise.all(scripts.map(read)))];
      if (texts.some((each = '') => REACHES_OUT.test(each) || DELEGATES.test(each))) return 'outside';
      writesNothing &&= WRITES_NOTHING.test(text);
    }
  }
  return writesNothing ? 'none' : 'inside';
}
