/** The project's files under `.agent/`, relative to the repository. */
export const AGENT_FOLDER = {
  config: '.agent/config.yaml',
  services: '.agent/services.yaml',
  architecture: '.agent/architecture.md',
  environment: '.agent/environment.md',
  facts: '.agent/FACTS.md',
  pitfalls: '.agent/PITFALLS.md',
  rules: '.agent/rules',
  missions: '.agent/missions',
  ignore: '.agent/.gitignore',
};

export const PLAN_FILES = { goal: 'GOAL.md', contract: 'validation-contract.md', features: 'features.json' };

/** The in-toto statement that a done mission has in its folder. */
export const PROOF_FILE = 'proof.json';

export function missionFile(id: string, name: string): string {
  return `${AGENT_FOLDER.missions}/${id}/${name}`;
}

/**
 * Turns a feature's or milestone's name into a folder name that is valid on every system. A name that had to change
 * gets a hash suffix, so that two names do not share a folder.
 */
export function folderName(name: string): string {
  const safe = /^[\p{L}\p{N}]([\p{L}\p{N}._ -]{0,58}[\p{L}\p{N}])?$/u;
  if (safe.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name)) return name;
  const mark = [...name].reduce((hash, letter) => (hash * 31 + (letter.codePointAt(0) ?? 0)) >>> 0, 7).toString(36);
  return `${[...name.replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, 40).join('')}_${mark}`;
}

export function sliceFile(feature: string, name: 'assignment.json' | 'handoff.json'): string {
  return `slices/${folderName(feature)}/${name}`;
}

export function synthesisFile(milestone: string | null): string {
  return `validation/${milestone === null ? '_gate' : folderName(milestone)}/synthesis.json`;
}

/** What the pitfalls page holds before it has any entry. */
export const PITFALLS_TEMPLATE = `# Pitfalls

<!-- Mistakes not to make again. An agent is told those that bear on its work. Missions add theirs, and you may edit
them or add your own: a bullet, or a heading over Symptom, Root cause, Wrong attempts, Fix, Caution, Paths and Command.
Delete one with "longhaul pitfalls delete". -->
`;
