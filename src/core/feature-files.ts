import type { Feature } from './plan';

const EXTENSION =
  /\.([cm]?[jt]sx?|json|ya?ml|toml|xml|md|txt|csv|html?|s?css|vue|svelte|py|go|rs|java|kt|swift|rb|php|cs|[ch]|[ch]pp|sh|sql)$/;
/** Such as Node.js. */
const PRODUCT = /^[A-Z][a-z]+\.js$/;

/** The files and folders that a feature's own words name. */
export function filesOf({ description, expectedBehavior }: Feature): string[] {
  const words = [description, ...expectedBehavior].join(' ').match(/[\w@./*-]{1,200}/g) ?? [];
  const paths = words.map((word) => word.replace(/^\.\/|\.+$/g, ''));
  const isPath = (word: string): boolean =>
    /^\.?\w/.test(word) && (word.endsWith('/') || (EXTENSION.test(word) && !PRODUCT.test(word)));
  return [...new Set(paths.filter(isPath))];
}
