/** Tags the text of a program in another language. Backslashes stay as written, except the one that escapes `${`. */
export function script(text: TemplateStringsArray): string {
  return text.raw.join('').replaceAll('\\${', '${').trimStart();
}
