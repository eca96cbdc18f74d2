const NAMES: Partial<Record<NodeJS.Platform, string>> = {
  linux: 'Linux',
  darwin: 'macOS',
  win32: 'Windows with Git Bash',
};

export function describeSystem(platform: NodeJS.Platform, processor: string): string {
  return `${NAMES[platform] ?? platform}, ${processor}`;
}
