import { jest } from '@jest/globals';
import { createLocalStarter } from '../../local/runtime/starter.ts';
import { starterContract } from '../support/contracts/starter-contract.ts';
import { scratchDir } from '../support/scratch.ts';

beforeAll(() => jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterAll(() => jest.restoreAllMocks());

starterContract('A folder of locks', () => {
  const begun = [];
  let end: (outcome: string) => void;
  const ending = new Promise((resolve) => (end = resolve));
  const starter = createLocalStarter({
    dir: scratchDir(),
    async run(input) {
      begun.push(input);
      if ((await ending) === 'failed') throw new Error('A step failed.');
    },
  });
  const finish = (outcome) => {
    end(outcome);
    return starter.idle();
  };
  return { starter, begun, finish };
});
