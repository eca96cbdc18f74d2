import type { Scope } from '../../../../core/plan';
import { plainName } from '../../../../lib/source-file';

export interface ScopeLabel {
  side: keyof Scope;
  /** True for a label such as "Out of scope", which introduces prose as often as it introduces paths. */
  isAmbiguous: boolean;
}

const PLACES =
  '(any(of)?)?(these|thefollowing)?(changes?|edits|modifications|paths?|files?|folders?|director(y|ies)|dirs|areas|scope|list|globs|and|or|/){0,3}';
const VERB = '(change|modify|edit|touch)';
const CHANGE = `(${VERB}((or|/)(${VERB}|delete))?|be(changed|modified|edited|touched))`;
const SUBJECT = '((files|paths|folders|directories)(that|which)?)?(you)?';
const NOT = "((do|must|may|should|can|shall)not|(do|must|should|ca)n['’]?t|never|notto|notallowedto|forbiddento)";
const CHINESE =
  '((删除|新增)[和或、/])?(修改|改动|更改|变更|编辑|触碰|改|动)([和或、/](删除|新增))?的?(以下|下列)?(范围|範圍|文件夹?|目录|路径|列表|清单|内容|项|[和或与/]){0,3}(如下|包括|有)?';
const CHINESE_NOT = '(禁止|严禁|不允[许許]|不可以?|不[得要能准许]|请勿)';

const LABELS: (ScopeLabel & { name: RegExp })[] = [
  {
    side: 'allow',
    isAmbiguous: false,
    name: new RegExp(
      `^(allow(ed)?|permitted|editable|writable|${SUBJECT}(allowedto|may|can|only|mayonly)${CHANGE})(only)?${PLACES}(to${CHANGE})?$`,
    ),
  },
  {
    side: 'forbid',
    isAmbiguous: false,
    name: new RegExp(
      `^(disallow(ed)?|forbid(den)?|notallowed|prohibited|deny|offlimits|protected(?=.)|${SUBJECT}${NOT}${CHANGE})${PLACES}(to${CHANGE})?$`,
    ),
  },
  { side: 'allow', isAmbiguous: false, name: new RegExp(`^[只仅]?(允[许許]|可以?|能)${CHINESE}$`) },
  { side: 'forbid', isAmbiguous: false, name: new RegExp(`^${CHINESE_NOT}${CHINESE}$`) },
  { side: 'forbid', isAmbiguous: true, name: new RegExp(`(${NOT}${CHANGE}${PLACES}|${CHINESE_NOT}${CHINESE})$`) },
  {
    side: 'allow',
    isAmbiguous: true,
    name: new RegExp(`^((files|paths)?(in)?scope|允许|(修改|改动)?范围)$|[只仅]允许${CHINESE}$`),
  },
  {
    side: 'forbid',
    isAmbiguous: true,
    name: new RegExp(
      `^((files|paths)?outofscope|protected|(readonly|excluded?|frozen|restricted|denied|locked|nogo|blocked(?=.))${PLACES}|` +
        'handsoff|leavealone|nochangesto|禁止|范围外|(只读|受保护的?)(文件|目录|路径))$',
    ),
  },
];

const SECTION_NAME =
  /^((non)?goals?|objectives?|overview|summary|background|context|description|notes?|constraints|requirements|must(haves?)?|(done|acceptance|success|completion)(criteria|when)?|definitionofdone|verification|目标|背景|概述|说明|备注|约束|要求|必须满足|(最终)?(完成|验收)标准)$/;

/** Recognises a label or front matter key that introduces scope paths. It may be bilingual: "禁止修改 / Forbidden". */
export function scopeLabel(label: string): ScopeLabel | undefined {
  const whole = plainName(label.slice(0, 80));
  const halves = /^(\p{sc=Han}+)[/|]?([a-z]+)$|^([a-z]+)[/|]?(\p{sc=Han}+)$/u.exec(whole)?.slice(1) ?? [];
  const chinese = halves.find((half) => half && /\p{sc=Han}/u.test(half));
  const isTwice = chinese && halves.every((half) => !half || LABELS.some(({ name }) => name.test(half)));
  return LABELS.find(({ name }) => name.test(isTwice ? chinese : whole));
}

/**
 * Returns whether a label or front matter key means "allow" or "forbid", or undefined if it is ambiguous or neither.
 */
export function sideOf(label: string): keyof Scope | undefined {
  const named = scopeLabel(label);
  return named?.isAmbiguous ? undefined : named?.side;
}

/** True for the name of a common goal section other than the scope, such as "Background" or "Constraints". */
export function isSectionName(label: string): boolean {
  return SECTION_NAME.test(plainName(label));
}
