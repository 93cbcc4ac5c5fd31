// Winnow's own time, memory and input, against a stand-in that answers at once and finds nothing.
import { startMessagesApi } from '../test/support/messages-api/server.ts';
import { refutesEverything } from '../test/support/scripted-model.ts';
import type { Case } from './cases.ts';
import { runPeer } from './peer.ts';
import { auditCase, forEachCase, printHeading, printRow, type ReviewOptions, reviewCase } from './review-case.ts';

interface InstantOptions extends ReviewOptions {
  runs: number;
  latencyMs: number;
  peer?: string;
}

const COSTS = ['Calls', 'Input tokens', 'Cents', 'Seconds', 'MB'];

const costs = ({ api, seconds, megabytes }) => [
  api.calls.length,
  api.inputTokens(),
  api.billedCents().toFixed(1),
  seconds.toFixed(2),
  Math.round(megabytes),
];

export async function benchInstant(cases: Case[], options: InstantOptions): Promise<void> {
  const { runs, latencyMs, peer, dryRun } = options;
  const peerColumns = peer ? COSTS.map((name) => `Peer: ${name}`) : [];
  printHeading(['Case', 'Files', 'Unreviewed', 'Issues', 'Lines sent', ...COSTS, ...peerColumns]);
  // One at a time, as the seconds are real.
  await forEachCase(cases, 1, async (entry) => {
    const ours = await repeated(runs, () => runWinnow(entry, options));
    const theirs = peer ? costs(await repeated(runs, () => runPeer(peer, entry, latencyMs))) : [];
    const { files, issues = [] } = ours.result;
    const linesSeen = dryRun ? 0 : auditCase(entry, files, ours.api.calls);
    const unreviewed = files.filter(({ disposition }) => disposition === 'unreviewed').length;
    printRow([entry.id, files.length, unreviewed, issues.length, linesSeen, ...costs(ours), ...theirs]);
  });
}

async function runWinnow(entry: Case, options: InstantOptions) {
  const api = await startMessagesApi({ answer: refutesEverything, latencyMs: options.latencyMs });
  try {
    return { ...(await reviewCase(entry, api, options)), api };
  } finally {
    await api.close();
  }
}

/** The run of median time, with the peak memory of them all. */
async function repeated(times: number, run) {
  const runs = [];
  for (let count = 0; count < times; count++) runs.push(await run());
  const median = runs.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
  return { ...median, megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)) };
}
