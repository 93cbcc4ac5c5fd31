// Loaded into every Winnow process of these tests, detached ones too.
const { appendFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const { TEST_PROCESS_LOG, TEST_CLOCK_AHEAD_MS } = process.env;
if (TEST_PROCESS_LOG && isMainThread) appendFileSync(TEST_PROCESS_LOG, `${process.pid} ${process.argv[1]}\n`);
if (TEST_CLOCK_AHEAD_MS) {
  const { now } = Date;
  Date.now = () => now() + Number(TEST_CLOCK_AHEAD_MS);
}
