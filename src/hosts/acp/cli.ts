import { EXIT } from '../cli/output';
import { exits, subcommand } from '../cli/program';
import { type RunFlags, withMissionOptions } from '../cli/run-options';

export function addAcpCommand(): void {
  withMissionOptions(
    subcommand({
      usage: 'acp',
      description: 'be an agent for Zed, JetBrains or another ACP client, on standard input and output',
      group: 'Start a mission',
      examples: ['--max-cost 20'],
    }),
  ).action(
    exits(async (flags: RunFlags) => {
      // The import is late, so that no other command pays for loading the SDK.
      await (await import('./serve')).serveAcp(flags);
      return EXIT.success;
    }),
  );
}
