import { fieldsOf, textOf } from '../../../lib/data';
import { oneLine } from '../../../lib/text';
import { frontMatterOf, readYaml } from '../../../lib/yaml';

export interface SkillText {
  description: string;
  body: string;
  /** Its author wants it used only when a person names it. */
  isManual: boolean;
}

/** Reads a SKILL.md. Its front matter is often no valid YAML, and without any the first line describes it. */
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
