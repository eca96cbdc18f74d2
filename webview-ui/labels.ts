import { t } from '@vscode/l10n';
import type { Role } from '../src/core/conversation';
import type { Purpose } from '../src/reports/dashboard/state';

export const ROLES: Role[] = ['master', 'development', 'acceptance'];

export function roleName(role: Role | 'owner'): string {
  return { master: t('Master'), development: t('Development'), acceptance: t('Acceptance'), owner: t('Waits') }[role];
}

export function purposeName(purpose: Purpose): string {
  return {
    plan: t('Planning'),
    development: t('Slices'),
    review: t('Slice review'),
    validation: t('Validation'),
    patrol: t('Patrol'),
    lesson: t('Lesson'),
    advice: t('Advice'),
    delegate: t('Delegate'),
  }[purpose];
}
