export function faultsIn(output: string): string[] {
  return [...new Set(output.split('\n').map((line) => line.replace(/\d+/g, 'N').trim()))].sort().slice(0, 500);
}
