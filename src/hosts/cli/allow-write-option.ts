import { resolve } from 'node:path';
import { Option } from 'commander';
import { writableFolder } from '../../platform/workspace/commands/home/writable-folders';

export function allowWriteOption(): Option {
  const option = new Option(
    '--allow-write <folder>',
    'a folder outside the repository that commands may write; repeatable',
  );
  return option.argParser((text: string, earlier: string[] = []) => {
    // A leading `~` is kept, since the commands may run on another machine.
    const folder = /^(~|\s*$)/.test(text) ? text : resolve(text);
    writableFolder(folder);
    return [...earlier, folder];
  });
}
