/** Matches a row of an ARIA snapshot whose children are all cells of plain text. */
const PLAIN_ROW = /^( *)- row "(.*)":((?:\n\1 {2}- cell(?: ".*")?$)+)(?!\n\1 )/gm;

/** Puts each plain table row on one line. An ARIA snapshot has its text twice: as the row's name, and in its cells. */
export function withShortRows(structure: string): string {
  return structure.replace(PLAIN_ROW, (whole, indent: string, name: string, children: string) => {
    const cells = [...children.matchAll(/- cell(?: "(.*)")?$/gm)].map(([, text = '']) => text);
    const isRepeated = cells.filter(Boolean).join(' ') === name;
    return isRepeated ? `${indent}- row: ${cells.map((text) => `"${text}"`).join(', ')}` : whole;
  });
}
