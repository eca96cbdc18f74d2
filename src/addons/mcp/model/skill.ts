import { fieldsOf, textOf } from '../../../lib/data';
import { oneLine } from '../../../lib/text';
import { frontMatterOf, readYaml } from '../../../lib/yaml';

export interface SkillText {
  description: string;
  body: string;
  /** True if the skill's author wants it used only when a person names it. */
  isManual: boolean;
}

/** Reads a SKILL.md, tolerating front matter that is not valid YAML. The description defaults to the first line. */
export function readSkill(text: string): SkillText {
  const { head, body: rest } = frontMatterOf(text);
  const body = rest.trim();
  const [field] = fieldsOf(
    readYaml(head, () => undefined),
    ['description'],
  );
  const written = /^description[ \t]*[:：][ \t]*(?:[>|][-+]?)?(.*(?:\n[ \t]+.*)*)/im.exec(head)?.[1]?.trim();
  const description = (field && textOf(field.value)) || written || (/[^#\s].*/.exec(body)?.[0] ?? '');
  return { description: oneLine(description, 1024), body, isManual: /^disable-model-invocation: *true/im.test(head) };
}
