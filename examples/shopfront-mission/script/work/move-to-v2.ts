import { type Change, edit, type Move } from '../scene';

/** Edits a file of the checkout, starting with its import of the client. */
export function moveToV2(file: string, ...changes: Change[]): Move {
  const client: Change = ["import { v1 } from '../commerce/v1.js';", "import { v2 } from '../commerce/v2.js';"];
  return edit(`src/checkout/${file}`, client, ...changes);
}

/** Adds an import from api-json.js. The old text takes in what follows, so that it cannot match a second time. */
export function importJson(name: string, following: string): Change {
  const last = "'../shop-error.js';\n";
  return [last + following, `${last}import { ${name} } from './api-json.js';\n${following}`];
}
