import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { copyShopfront } from '../../examples/shopfront-mission/scratch';
import { shopfrontScript } from '../../examples/shopfront-mission/script';
import { JournalReader } from '../../src/platform/store/journal-reader';
import { missionIds, missionStore } from '../../src/platform/store/layout';
import { cleanEnvironment, CLI, environmentFor, KEY } from '../support/cli';
import { scratchFolder, until } from '../support/scratch';

/** As `npm start` runs the example, but for `--yes`. */
export const RUN = ['run', '--goal', 'GOAL.md', '--compact-tokens', '4500'];

/** A copy of the example with its scripted model, which outlives any number of runners. */
export async function openShop() {
  const folder = scratchFolder();
  const [root, temporary] = ['shop', 'tmp'].map((name) => join(folder, name));
  mkdirSync(temporary);
  copyShopfront(root);
  const journal = () => missionIds(join(root, '.git')).map((id) => missionStore(join(root, '.git'), id).journal)[0];
  const journalText = () => (journal() ? readFileSync(journal(), 'utf8') : '');
  const replies = new Set();
  let runner;

  async function script(request) {
    const asker = runner;
    const said = request.messages.filter(({ role }) => role === 'assistant').map(gistOf);
    assert.deepEqual(
      said.filter((gist) => !replies.has(gist)),
      [],
      'The history holds a reply that was never given.',
    );
    const holdUntil = async (asked, ...records) => {
      if (!request.messages.some(({ text }) => asked.test(text))) return;
      while (runner === asker && !records.every((record) => record.test(journalText()))) await sleep(25);
    };
    // The review's finding would otherwise come before, in or after this slice, by chance, and no two runs could be compared.
    await holdUntil(/^# Review of slice S2/m, /"slice_started".*"feature":"pricing"/);
    // The first slice's review is awaited too, so that every run makes the calls on which a provider's faults fall.
    await holdUntil(/^# Assignment: pricing/m, /"slice_inspected","slice":"S1"/, /"slice_inspected","slice":"S2"/);
    const reply = shopfrontScript(request);
    replies.add(gistOf(reply));
    return reply;
  }

  const model = await startScriptedModel(script, { apiKey: KEY });
  return {
    root,
    model,
    journal,
    journalText,
    /** The state and the events. It throws if the journal does not load. */
    read: () => new JournalReader(journal()),
    start(args, { env = {}, node = [] } = {}) {
      const environment = cleanEnvironment({ ...environmentFor(model), TMPDIR: temporary, ...env });
      return (runner = startRunner([...node, CLI, ...args, '--json'], root, environment));
    },
    /** To be called when a runner has ended, however it did. */
    async assertClean() {
      runner = undefined;
      await until(() => processesIn(folder).length === 0, '', 30).catch(() =>
        assert.deepEqual(processesIn(folder), [], 'Processes were left behind.'),
      );
      model.requests.length = 0;
      assert.deepEqual(model.refusals.splice(0), []);
    },
    async close() {
      await runner?.kill('group');
      runner = undefined;
      await model.close();
    },
  };
}

function gistOf({ text = '', calls = [] }) {
  return JSON.stringify([text, calls.map(({ name, args }) => [name, args])]);
}

/** In a process group of its own, as a shell would start it. */
function startRunner(args, cwd, env) {
  const child = spawn(process.execPath, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const lines = createInterface(child.stdout);
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (said += text));
  const ended = once(child, 'close').then(([code, signal]) => ({ code: code ?? signal, said }));
  return {
    ended,
    /** Waits until it has printed such an event, or has ended. `isWanted` sees none after that one. */
    reach(isWanted) {
      const reached = new Promise((resolve) => {
        lines.on('line', function look(line) {
          const event = parsed(line);
          if (event && isWanted(event)) resolve(void lines.off('line', look));
        });
      });
      return Promise.race([ended, reached]);
    },
    /** `kill -9`, of the `runner` alone or of its whole `group`. */
    kill(whom) {
      if (child.exitCode === null && child.signalCode === null)
        process.kill(whom === 'group' ? -child.pid : child.pid, 'SIGKILL');
      return ended;
    },
  };
}

/** A kill can cut the last line short. */
function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The command lines of the processes that work in this folder or name it. Only Linux shows them. */
function processesIn(folder) {
  if (!existsSync('/proc/self/cwd')) return [];
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder) || command.includes(folder) ? `${pid} ${command}` : [];
    } catch {
      return [];
    }
  });
}
